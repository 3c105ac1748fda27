#include "bridge/commands/Command.h"
#include "bridge/guidance/FindingReporter.h"
#include "bridge/session/Figures.h"
#include "bridge/session/QueryLog.h"
#include "bridge/wire/Protocol.h"

namespace pvmcp::commands {

struct CaptureScreenshot {
  ScreenshotRequest wanted;

  void describe(CommandSpec& spec) {
    spec.name = "capture_screenshot";
    spec.effect = Effect::Inspects;
    spec.failureCode = "SCREENSHOT_ERROR";
    spec.tool = "get_screenshot";
    spec.toolDescription = "Take a picture of a view, leaving it as it was, with hints on what is wrong with it.";
    wanted.maxBytes = limits::kPayloadBytes;
    spec.parameters.add("width", wanted.width).within(1, limits::kImageSide);
    spec.parameters.add("height", wanted.height).within(1, limits::kImageSide);
    spec.parameters.add("view", wanted.view,
                        "A view's or layout's name, 'layout' for all views of the active layout, or 'window'. Default: "
                        "the active view.");
    spec.parameters.add("widgets", wanted.widgets, "Include 3D widgets.");
    spec.parameters.add("angles", wanted.angles, "From six directions.");
    spec.parameters.add("padded", wanted.isPadded).wireOnly();
    spec.parameters.add("max_bytes", wanted.maxBytes).within(10'000, limits::kPayloadBytes).wireOnly();
  }

  ScreenshotResult run(const Request& request, Renderer& renderer, FindingReporter& findings, History& history,
                       Notices& notices, QueryNote& note) const {
    note.title = "Took a screenshot";
    const Picture picture = renderer.screenshot(wanted);
    note.title += " of " + picture.view;
    note.output = fmt::format("{} × {} {}", picture.width, picture.height, picture.format);
    notices.tryStoring([&] { note.picture = history.savePicture(picture.preview); });
    return {encoded(picture), hintsFor(findings.takeUnreported(request.caller, picture.views))};
  }
};

CommandMaker makeCaptureScreenshot = defineCommand<CaptureScreenshot>;

} // namespace pvmcp::commands
