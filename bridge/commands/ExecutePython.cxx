#include "bridge/commands/CodeOptions.h"
#include "bridge/commands/Command.h"
#include "scene/PythonText.h"

namespace pvmcp::commands {
namespace {

struct ExecutePython {
  std::string code;
  JsonValue arguments = JsonValue::object();
  CodeOptions options;

  void describe(CommandSpec& spec) {
    spec.name = "execute_python";
    spec.effect = Effect::Edits;
    spec.failureCode = "PYTHON_BRIDGE_ERROR";
    spec.tool = "execute_paraview_code";
    spec.toolDescription =
        "Run Python in the live ParaView as one recorded step. paraview.simple is imported, and variables last. "
        "So is post: post.measure(source, array, …) as the tool, post.values(source, array) and post.points(source) "
        "for NumPy, post.figure(path, view) for a paper, post.draw(view, axes) into matplotlib, and "
        "post.result(name, value, unit) for each answer, which run_cases repeats. Returns output, changes, saved "
        "pictures, and hints on what is wrong and how to mend it.";
    spec.parameters.add("code", code).required();
    spec.parameters.add("arguments", arguments, "Variables to set first.").wireOnly();
    options.declare(spec.parameters, true);
    spec.propose = [this](Proposal& proposal, History&, Timeline&) { options.propose(proposal, code, arguments); };
  }

  StepResult run(const Request& request, StepRunner& steps) const {
    for (const auto& [name, value] : arguments.items())
      if (!isPythonName(name))
        throw std::invalid_argument("the argument name '" + shortened(name, 60) + "' is not a Python name");
    return steps.execute(request, options.appliedTo({code, "", arguments}));
  }
};

} // namespace

Command makeExecutePython() {
  return defineCommand<ExecutePython>();
}

} // namespace pvmcp::commands
