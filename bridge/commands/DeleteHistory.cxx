#include "bridge/commands/Command.h"
#include "bridge/session/Timeline.h"
#include "history/Retention.h"

namespace pvmcp::commands {

struct DeleteHistory {
  std::optional<StepId> step;
  std::optional<RecordingId> recording;

  void describe(CommandSpec& spec) {
    spec.name = "delete_history";
    spec.effect = Effect::AnalystOnly;
    spec.parameters.add("entry_id", step);
    spec.parameters.add("recording", recording);
  }

  Done run(History& history, Timeline& timeline) const {
    if (recording == timeline.recording())
      timeline.startRecording();
    if (recording)
      deleteRecording(history, *recording);
    else if (step)
      deleteStep(history, *step);
    else
      throw std::invalid_argument("give 'entry_id' or 'recording'");
    timeline.reload();
    return {};
  }
};

CommandMaker makeDeleteHistory = defineCommand<DeleteHistory>;

} // namespace pvmcp::commands
