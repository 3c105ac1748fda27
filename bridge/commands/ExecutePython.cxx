#include "bridge/commands/CodeOptions.h"
#include "bridge/commands/Command.h"
#include "scene/PythonText.h"

namespace pvmcp::commands {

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
        "Run Python in the live ParaView as one recorded step. paraview.simple is imported, and variables last. Do a "
        "whole task in one step: post.open(path), post.measure(source, array, …) as the tool, post.values and "
        "post.points for NumPy, post.result(name, value, unit), post.figure(path, view), post.draw(view, axes), "
        "post.movie(path, view). End with post.answer('The drag is {drag}. ![](p.png)'), whose Markdown cites results. "
        "Returns output, changes, saved pictures, and hints.";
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

CommandMaker makeExecutePython = defineCommand<ExecutePython>;

} // namespace pvmcp::commands
