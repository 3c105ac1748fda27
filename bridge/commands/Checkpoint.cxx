#include "bridge/commands/Command.h"
#include "bridge/session/Notices.h"
#include "bridge/session/StepTransaction.h"

namespace pvmcp::commands {
namespace {

struct Checkpoint {
  std::string name;
  std::string note;

  void describe(CommandSpec& spec) {
    spec.name = kCheckpoint;
    spec.effect = Effect::Annotates;
    spec.result = "`entry_id`";
    spec.failureCode = "HISTORY_ERROR";
    spec.parameters.add("name", name).required();
    spec.parameters.add("note", note);
  }

  JsonValue run(const Request& request, Timeline& timeline, History& history, Notices& notices) const {
    const Capture now = timeline.catchUp();
    if (!now.snapshot)
      throw std::runtime_error(now.whyNot.empty() ? "snapshots are switched off" : now.whyNot);
    Step planned;
    planned.command = request.type;
    planned.title = shortened(firstLine(name), 200);
    StepTransaction transaction(timeline, std::move(planned), request.caller, now.snapshot);
    notices.reportUnsaved(transaction.commit(now.snapshot, {}));
    history.bookmark(transaction.step().id, true, note);
    return {{"ok", true}, {"entry_id", transaction.step().id}};
  }
};

} // namespace

Command makeCheckpoint() {
  return defineCommand<Checkpoint>();
}

} // namespace pvmcp::commands
