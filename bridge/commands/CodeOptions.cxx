#include "bridge/commands/CodeOptions.h"

#include "scene/PythonText.h"

namespace pvmcp {

void CodeOptions::declare(Parameters& parameters) {
  parameters.add("title", title, "A few words on its purpose, for the history.");
  parameters.add("request", request, kRequestAdvice);
  parameters.add("timeout_s", timeoutSeconds, "Stop it after this many seconds.");
  parameters.add("on_error", onError, "rollback takes back the scene, files and variables, and names what it cannot.");
  parameters.add("screenshot", wantsPicture, "Also return a small picture of the active view.");
  parameters.add("keep", keeps, "false makes it a trial: it is run, pictured and taken back.");
}

void CodeOptions::propose(Proposal& proposal, const std::string& code, const JsonValue& arguments) const {
  proposal.title = firstLine(title.value_or(""));
  proposal.request = request;
  proposal.code = assignments(arguments) + code;
}

CodeRun CodeOptions::appliedTo(CodeRun run) const {
  run.title = title.value_or(run.title);
  run.timeoutSeconds = timeoutSeconds;
  run.onError = onError;
  run.request = request;
  run.wantsScreenshot = wantsPicture.value_or(!keeps);
  if (!keeps)
    run.trial.emplace();
  return run;
}

} // namespace pvmcp
