#include "bridge/commands/Command.h"
#include "bridge/session/Notices.h"
#include "bridge/session/Timeline.h"

namespace pvmcp::commands {

struct Checkpoint {
  std::string name;
  std::string note;

  void describe(CommandSpec& spec) {
    spec.name = kCheckpoint;
    spec.effect = Effect::Annotates;
    spec.parameters.add("name", name).required();
    spec.parameters.add("note", note);
  }

  Done run(const Request& request, Timeline& timeline, History& history, Notices& notices) const {
    const Capture now = timeline.recordManualEdits();
    if (!now.snapshot)
      throw std::runtime_error(now.error.empty() ? "snapshots are switched off" : now.error);
    StepTransaction transaction(timeline, request, shortened(firstLine(name), 200), now.snapshot);
    notices.reportUnsaved(transaction.commit(now.snapshot, {}));
    history.bookmark(transaction.step().id, true, note);
    return {true, transaction.step().id};
  }
};

CommandMaker makeCheckpoint = defineCommand<Checkpoint>;

} // namespace pvmcp::commands
