#include "bridge/commands/Command.h"
#include "bridge/session/Notices.h"
#include "bridge/session/Proposal.h"
#include "bridge/session/Timeline.h"
#include "common/Files.h"
#include "history/files/FileRestorer.h"

namespace pvmcp::commands {

struct RestoredFile : Done {
  std::string error;
  WrittenFiles files;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    Done::fields(self, visit);
    visit("error", self.error, kOrNull);
    visit("files", self.files, kAlways);
  }
};

struct RestoreFile {
  StepId writer = StepId::None;
  std::string path;

  void describe(CommandSpec& spec) {
    spec.name = kRestoreFile;
    spec.effect = Effect::Restores;
    spec.parameters.add("entry_id", writer).required();
    spec.parameters.add("path", path).required();
    spec.propose = [this](Proposal& proposal, History& history, Timeline&) {
      proposal.title = "Put " + path + " back as it was before " + stepInWords(history, writer);
      proposal.reachesBeyondScene = true;
    };
  }

  RestoredFile run(const Request& request, History& history, Timeline& timeline, Notices& notices) const {
    if (!anyOf(history.step(writer).effects.files, [&](const WrittenFile& file) { return file.path == path; }))
      throw std::invalid_argument(fmt::format("step {} did not write {}; its files are: {}", writer, path,
                                              listed(writtenFilesOf(history.step(writer)), 5)));
    const Snapshot now = timeline.recordManualEdits().snapshot;
    StepTransaction transaction(
        timeline, request,
        fmt::format("Put back {} as it was before step {}", fs::path(path).filename().string(), writer), now);
    Step& step = transaction.step();
    FileVersions files = timeline.fileVersionsFor(step.id);
    const SkippedFiles skipped = putFilesBack(files, {{writer, Direction::Backward, path}});
    step.effects.files = files.finish();
    if (!skipped.empty())
      step.error = path + " was left alone: " + skipped[0].reason;
    else if (step.effects.files.empty())
      step.error = path + " was left alone: it is as it was then, or no version of it was kept";
    notices.reportUnsaved(transaction.commit(now, {}));
    return {{!step.failed(), step.id}, step.error, step.effects.files};
  }
};

CommandMaker makeRestoreFile = defineCommand<RestoreFile>;

} // namespace pvmcp::commands
