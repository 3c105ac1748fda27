#include "bridge/commands/Command.h"
#include "bridge/session/Proposal.h"
#include "bridge/session/Timeline.h"

namespace pvmcp::commands {

struct ResetResult : Done {
  RecordingId recording = RecordingId::None;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("ok", self.ok);
    visit("recording", self.recording);
  }
};

struct ResetSession {
  void describe(CommandSpec& spec) {
    spec.name = "reset_session";
    spec.effect = Effect::Edits;
    spec.failureCode = "PYTHON_BRIDGE_ERROR";
    spec.ignoresData = true;
    spec.propose = [](Proposal& proposal, History&, Timeline&) {
      proposal.title = "Drop all variables, and begin a new recording";
    };
  }

  ResetResult run(Timeline& timeline, CodeRunner& python) const {
    timeline.recordManualEditsIfCheap();
    timeline.startRecording();
    python.resetNamespace();
    return {{}, timeline.recording()};
  }
};

CommandMaker makeResetSession = defineCommand<ResetSession>;

} // namespace pvmcp::commands
