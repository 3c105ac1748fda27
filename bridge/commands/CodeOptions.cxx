#include "bridge/commands/CodeOptions.h"

#include "scene/PythonText.h"

namespace pvmcp {

void CodeOptions::declare(Parameters& parameters, bool explains) {
  const auto help = [explains](const char* text) { return explains ? text : ""; };
  parameters.add("title", title, help("A few words on its purpose."));
  parameters.add("request", request, explains ? kRequestAdvice : "The user's words.");
  parameters.add("fresh", startsTask,
                 explains ? "Start a new task: first empty the scene and variables. Undo brings them back."
                          : "Start a new task.");
  parameters.add("timeout_s", timeoutSeconds);
  parameters.add("on_error", onError, help("rollback takes back the scene, files and variables."));
  parameters.add("screenshot", wantsPicture, help("Return a picture too."));
  parameters.add("keep", keeps, help("false makes it a trial: it is run, pictured and taken back."));
}

void CodeOptions::propose(Proposal& proposal, const std::string& code, const JsonValue& arguments) const {
  proposal.title = firstLine(title.value_or(""));
  proposal.request = request;
  if (startsTask)
    proposal.details.emplace_back("It starts a new task: the scene is emptied first. Undo brings it back.");
  proposal.code = assignments(arguments) + code;
}

CodeRun CodeOptions::appliedTo(CodeRun run) const {
  run.title = title.value_or(run.title);
  run.timeoutSeconds = timeoutSeconds;
  run.onError = onError;
  run.request = request;
  run.startsTask = startsTask;
  run.wantsScreenshot = wantsPicture.value_or(!keeps);
  if (!keeps)
    run.trial.emplace();
  return run;
}

} // namespace pvmcp
