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
        "Run Python in the live ParaView as one recorded step. All of paraview.simple is imported, and variables last "
        "between calls. Returns the output, the value of a last expression, what changed, VTK's messages, copies of "
        "the pictures that it saved, and hints, which say what is wrong with the picture and how to mend it. Give a "
        "title, and when the user has asked for something new, their request.";
    spec.parameters.add("code", code, "Python source.").required();
    spec.parameters.add("arguments", arguments, "Variables to set first.").wireOnly();
    options.declare(spec.parameters);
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
