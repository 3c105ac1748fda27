#include "bridge/commands/Command.h"
#include "bridge/session/Notices.h"
#include "bridge/session/StepTransaction.h"
#include "common/Files.h"
#include "history/files/FileRestorer.h"

namespace pvmcp::commands {
namespace {

struct RestoreFile {
  StepId writer = StepId::None;
  std::string path;

  void describe(CommandSpec& spec) {
    spec.name = kRestoreFile;
    spec.effect = Effect::Restores;
    spec.result = "`ok`, `error`, `entry_id`, `files`";
    spec.failureCode = "RESTORE_ERROR";
    spec.parameters.add("entry_id", writer).required();
    spec.parameters.add("path", path).required();
  }

  JsonValue run(const Request& request, History& history, Timeline& timeline, Notices& notices) const {
    const WrittenFiles written = history.step(writer).effects.files;
    if (std::none_of(written.begin(), written.end(), [&](const WrittenFile& file) { return file.path == path; }))
      throw std::invalid_argument(fmt::format("step {} did not write {}; its files are: {}", writer, path,
                                              listed(writtenFilesOf(history.step(writer)), 5)));
    const Snapshot now = timeline.catchUp().snapshot;
    Step planned;
    planned.command = request.type;
    planned.title = fmt::format("Put back {} as it was before step {}", fs::path(path).filename().string(), writer);
    StepTransaction transaction(timeline, std::move(planned), request.caller, now);
    Step& step = transaction.step();
    FileVersions files = timeline.fileVersionsFor(step.id);
    const SkippedFiles skipped = putFilesBack(files, {{writer, Direction::Backward, path}});
    step.effects.files = files.finish();
    if (!skipped.empty())
      step.error = path + " was left alone: " + skipped[0].reason;
    else if (step.effects.files.empty())
      step.error = path + " was left alone: it is as it was then, or no version of it was kept";
    notices.reportUnsaved(transaction.commit(now, {}));
    return {{"ok", !step.failed()},
            {"error", step.failed() ? JsonValue(step.error) : JsonValue()},
            {"entry_id", step.id},
            {"files", step.effects.files}};
  }
};

} // namespace

Command makeRestoreFile() {
  return defineCommand<RestoreFile>();
}

} // namespace pvmcp::commands
