#include "bridge/commands/Command.h"
#include "bridge/session/Notices.h"
#include "bridge/session/Proposal.h"
#include "bridge/session/ResultKeeper.h"
#include "bridge/session/Timeline.h"
#include "common/Files.h"
#include "history/export/Export.h"

namespace pvmcp::commands {

struct ExportResult : Done {
  std::string path;
  std::optional<bool> isVerified;
  Strings remarks;
  WrittenFiles files;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    Done::fields(self, visit);
    visit("path", self.path);
    visit("verified", self.isVerified, kOrNull);
    visit("remarks", self.remarks, kAlways);
    visit("files", self.files, kAlways);
  }
};

struct ExportHistory {
  ExportRequest wanted;
  std::string path;

  void describe(CommandSpec& spec) {
    spec.name = "export";
    spec.effect = Effect::Edits;
    spec.failureCode = "HISTORY_ERROR";
    spec.tool = "export";
    spec.toolDescription =
        "Write the work to a file. py: the task's code, with its results. script: the scene as short Python, proved by "
        "running it. html: a report. bundle: the recording, for another machine.";
    wanted.verifies = true;
    spec.parameters.add("format", wanted.format, "script, py, pvsm, html, json, smstate or bundle.").required();
    spec.parameters.add("path", path).required();
    spec.parameters.add("entry_id", wanted.step, "End with this step.");
    spec.parameters.add("run_code", wanted.runsImportedCode);
    spec.parameters.add("verify", wanted.verifies).wireOnly();
    spec.parameters.add("data_megabytes", wanted.dataMegabytes, "For a bundle: include data files up to this size.")
        .within(0, 700);
    spec.propose = [this](Proposal& proposal, History&, Timeline&) {
      proposal.title = fmt::format("Export the work as {} to {}", wanted.format, path);
      proposal.warnIf(true, fs::exists(expandUser(path)) ? "It overwrites that file." : "It makes a new file.");
    };
  }

  ExportResult run(const Request& request, History& history, Timeline& timeline, Notices& notices,
                   ResultKeeper& results) const {
    const Snapshot now = timeline.recordManualEdits().snapshot;
    const fs::path file = fs::absolute(expandUser(path));
    if (!fs::is_directory(file.parent_path()) || fs::is_directory(file))
      throw std::invalid_argument(fs::is_directory(file) ? file.string() + " is a folder"
                                                         : "there is no folder " + file.parent_path().string());
    if (!request.background) {
      results.addOutlines();
      ExportRequest upToHere = wanted;
      upToHere.recording = timeline.recording();
      if (wanted.step == StepId::None)
        upToHere.live = {timeline.head(), now};
      throw ContinueInBackground{workOn(history, upToHere)};
    }

    StepTransaction transaction(timeline, request, "Exported " + file.filename().string(), now);
    Step& step = transaction.step();
    try {
      const auto exported = std::any_cast<std::function<Exported()>>(request.background->value.get())();
      FileVersions files = timeline.fileVersionsFor(step.id);
      if (fs::exists(file) && (files.isSwitchedOff() || !files.keep(fs::weakly_canonical(file))))
        throw std::invalid_argument(file.string() + " exists, and its content could not be kept; choose another path");
      files.willWrite(file);
      replaceFile(file, exported.content);
      step.effects.files = files.finish();
      step.out = join(exported.remarks, "\n");
      step.warned = exported.isVerified == false;
      notices.reportUnsaved(transaction.commit(now, {}));
      return {{true, step.id}, file.string(), exported.isVerified, exported.remarks, step.effects.files};
    } catch (const std::exception& error) {
      if (dynamic_cast<const QueryStopped*>(&error))
        step.status = StepStatus::Cancelled;
      transaction.abandon(error.what());
      throw;
    }
  }

  /// The work gives a function for the main thread, since a history in memory has no second connection to offer.
  static std::function<std::any(const Progress&)> workOn(History& history, ExportRequest request) {
    using Finish = std::function<Exported()>;
    const fs::path folder = history.database().path().parent_path();
    if (folder.empty())
      return [&history, request](const Progress&) {
        return Finish([=, &history] { return exportHistory(history, request); });
      };
    if (request.live)
      request.live->snapshot = request.live->snapshot.unshared();
    return [folder, request](const Progress& progress) mutable {
      progress.report("exporting", 0);
      request.whileWaiting = [&] {
        if (progress.mustStop())
          throw QueryStopped();
      };
      History own(folder);
      return Finish([exported = exportHistory(own, request)] { return exported; });
    };
  }
};

CommandMaker makeExportHistory = defineCommand<ExportHistory>;

} // namespace pvmcp::commands
