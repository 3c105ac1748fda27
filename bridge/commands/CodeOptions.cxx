#include "bridge/commands/CodeOptions.h"

#include "bridge/commands/Pictures.h"

namespace pvmcp {

void CodeOptions::declare(Parameters& parameters) {
  parameters.add("title", title, "A few words on its purpose, for the history.");
  parameters.add("timeout_s", timeoutSeconds, "Stop it after this many seconds.");
  parameters.add("on_error", onError,
                 "rollback takes back the scene, files and variables, but not changes inside objects or by other "
                 "programs.");
  parameters.add("screenshot", wantsPicture, "Also return a small picture of the active view.");
}

CodeRun CodeOptions::appliedTo(CodeRun run) const {
  run.title = title.value_or(run.title);
  run.timeoutSeconds = timeoutSeconds;
  run.onError = onError;
  return run;
}

void CodeOptions::addPicture(JsonValue& result, Renderer& renderer, History& history, Notices& notices) const {
  if (!wantsPicture)
    return;
  ScreenshotRequest small;
  small.width = 640;
  small.height = 400;
  small.maxBytes = 300'000;
  try {
    const Picture picture = renderer.screenshot(small);
    result["screenshot"] = toJson(picture);
    notices.tryStoring([&] { history.setPicture(result["entry_id"], history.savePicture(picture.preview)); });
  } catch (const std::exception& error) {
    notices.add(fmt::format("No screenshot: {}", error.what()));
  }
}

} // namespace pvmcp
