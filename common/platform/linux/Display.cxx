#include "common/platform/Display.h"

#include "common/Text.h"

namespace pvmcp::platform {
namespace {

/// An X authority entry for any display.
std::string authorityEntry() {
  const auto field = [](const std::string& text) { return std::string{'\0', static_cast<char>(text.size())} + text; };
  return "\xFF\xFF" + field("") + field("") + field("MIT-MAGIC-COOKIE-1") +
         field(fromBase64(randomHex(12)).substr(0, 16));
}

} // namespace

bool hasDisplay() {
  return !environment("DISPLAY").empty() || !environment("WAYLAND_DISPLAY").empty();
}

std::string VirtualDisplay::obstacle() {
  return findProgram("Xvfb") ? "" : "there is no display, and no Xvfb to make one; install xvfb";
}

VirtualDisplay::VirtualDisplay() {
  const fs::path authority = scratch_ / "Xauthority";
  writePrivateFile(authority, authorityEntry());
  Process::Options options;
  options.errors = scratch_ / "Xvfb.log";
  options.piped = true;
  server_.emplace(Strings{"Xvfb", "-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset",
                          "-auth", authority},
                  options);
  const std::optional<std::string> number = server_->receiveLine();
  if (!number)
    throw std::runtime_error("Xvfb did not start: " + readFile(options.errors));
  environment_ = {{"DISPLAY", ":" + *number}, {"XAUTHORITY", authority}, {"QT_QPA_PLATFORM", "xcb"}};
}

} // namespace pvmcp::platform
