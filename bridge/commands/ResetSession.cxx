#include "bridge/commands/Command.h"
#include "bridge/session/Timeline.h"

namespace pvmcp::commands {
namespace {

struct ResetSession {
  void describe(CommandSpec& spec) {
    spec.name = "reset_session";
    spec.effect = Effect::Edits;
    spec.result = "`recording`. Starts a new recording and a fresh namespace; the scene stays";
    spec.failureCode = "PYTHON_BRIDGE_ERROR";
  }

  JsonValue run(Timeline& timeline, CodeRunner& python) const {
    timeline.catchUpIfFollowing();
    timeline.startRecording();
    python.resetNamespace();
    return {{"ok", true}, {"recording", timeline.recording()}};
  }
};

} // namespace

Command makeResetSession() {
  return defineCommand<ResetSession>();
}

} // namespace pvmcp::commands
