#include "bridge/commands/Command.h"
#include "bridge/commands/Pictures.h"
#include "bridge/session/QueryLog.h"
#include "bridge/wire/Protocol.h"

namespace pvmcp::commands {
namespace {

struct CaptureScreenshot {
  ScreenshotRequest wanted;

  void describe(CommandSpec& spec) {
    spec.name = "capture_screenshot";
    spec.effect = Effect::Inspects;
    spec.result = "`format`, `image_data` (base64), `width`, `height`, `view`";
    spec.failureCode = "SCREENSHOT_ERROR";
    spec.tool = "get_screenshot";
    spec.toolDescription = "Take a picture of a view, leaving it as it was.";
    wanted.maxBytes = limits::kPayloadBytes;
    spec.parameters.add("width", wanted.width).within(1, limits::kImageSide);
    spec.parameters.add("height", wanted.height).within(1, limits::kImageSide);
    spec.parameters.add("view", wanted.view,
                        "A view's or layout's name, 'layout' for all views of the active layout, or 'window'. Default: "
                        "the active view.");
    spec.parameters.add("widgets", wanted.widgets, "Include 3D widgets.");
    spec.parameters.add("max_bytes", wanted.maxBytes).within(10'000, limits::kPayloadBytes).wireOnly();
  }

  JsonValue run(Renderer& renderer, History& history, Timeline& timeline, Notices& notices, QueryNote& note) const {
    note.title = "Took a screenshot";
    const Picture picture = renderer.screenshot(wanted);
    note.title += " of " + picture.view;
    note.output = fmt::format("{} × {} {}", picture.width, picture.height, picture.format);
    notices.tryStoring([&] {
      note.picture = history.savePicture(picture.preview);
      // An agent that looks straight after a step leaves ParaView no idle moment for its thumbnail.
      const std::optional<Step> pictured = history.find(timeline.lastChange());
      if (pictured && pictured->picture == Hash::None && wanted.view != "window")
        history.setPicture(pictured->id, note.picture);
    });
    return toJson(picture);
  }
};

} // namespace

Command makeCaptureScreenshot() {
  return defineCommand<CaptureScreenshot>();
}

} // namespace pvmcp::commands
