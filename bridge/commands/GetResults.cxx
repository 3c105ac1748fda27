#include "bridge/commands/Command.h"
#include "bridge/session/Proposal.h"
#include "bridge/session/StepRunner.h"
#include "cases/Refresh.h"
#include "history/OutsideEffects.h"
#include "history/files/Patterns.h"
#include "history/results/Basis.h"
#include "scene/PythonText.h"

namespace pvmcp::commands {
namespace {

/// What the work in the background hands back. The new files lie in the folder until the step has copied them.
struct Replays {
  ScratchFolder folder;
  std::vector<Renewal> renewals;
  Strings obstacles;
};

std::string codeToReloadChangedReaders(const Scene& scene) {
  LocalFiles disk;
  std::set<std::string> lines;
  for (const ProxyKey key : scene.readers()) {
    const FileStamps then = dataFilesOf(scene.proxy(key));
    for (const auto& [path, now] : disk.currentStamps(then))
      if (now && scene.proxy(key).kind() == ProxyKind::Source && !describeDifference(then.at(path), now).empty())
        lines.insert("ReloadFiles(FindSource(" + dump(scene.proxy(key).name()) + "))\n");
  }
  return join({lines.begin(), lines.end()}, "");
}

/// The line measures at the result's own time. A result of the first release does not know its data's, only the
/// scene's.
std::string codeToRepeat(NamedResult result, const Scene& scene) {
  const bool hasTimeMoved = result.basis.time && *result.basis.time != timeOf(scene);
  if (hasTimeMoved && !result.dataTime)
    return "";
  if (hasTimeMoved && !result.question.empty())
    result.question["time"] = *result.dataTime;
  return codeToMeasure(result, scene);
}

/// The old result with its new value, and with its files as the replay has read them.
FoundResult renewedResult(const Renewal& renewal, const ListedResult& old, const NamedResult& fresh) {
  FoundResult found{old.result};
  NamedResult& result = found.result;
  result.renews = old.origin();
  const auto evidenceOf = [](auto& one) {
    return std::tie(one.value, one.uncertainty, one.place, one.caveats, one.solverValue, one.dataTime, one.cases,
                    one.facts, one.rows, one.newSketch, one.sketch);
  };
  evidenceOf(result) = evidenceOf(fresh);
  const Strings ofTask = renewal.task.filesRead();
  const Strings& own = old.result.basis.files;
  for (const auto& [path, stamp] : renewal.record.inputs)
    if (holds(own, path) || !holds(ofTask, path))
      found.stamps[path] = stamp;
  LocalFiles disk;
  for (const std::string& path : own)
    if (std::int64_t nothing = 0; startsWith(path, kPatternMark))
      found.stamps[path] = disk.stamp(path, nothing);
  return found;
}

struct GetResults {
  bool refreshes = false;
  bool runsImportedCode = false;

  void describe(CommandSpec& spec) {
    spec.name = kGetResults;
    spec.effect = Effect::Reads;
    spec.failureCode = "PIPELINE_ERROR";
    spec.editsWith = "refresh";
    spec.tool = "get_results";
    spec.toolDescription = "List the named values, figures and tables, and whether each is still current.";
    spec.parameters.add("refresh", refreshes, "Compute the outdated ones again.");
    spec.parameters.add("run_code", runsImportedCode);
    spec.propose = [](Proposal& proposal, History& history, Timeline& timeline) {
      proposal.title = "Compute the outdated results again";
      const std::vector<StepId> steps = markedSteps(history, timeline.line(), marks::kHasResults | marks::kStartsTask);
      ListedResults outdated = ResultJudge(history).list(steps, std::make_shared<Scene>());
      for (const Renewal& one : planRenewals(history, timeline.line(), outdated, proposal.details)) {
        proposal.code += one.task.recordedCode();
        proposal.reachesBeyondScene = true;
        proposal.warnIf(!one.task.effects(true).empty(), "It runs the task's programs again.");
      }
    };
  }

  ResultListing run(const Request& request, ResultKeeper& keeper, StepRunner& steps, Snapshotter& snapshotter,
                    History& history, Timeline& timeline, CodeRunner& python) const {
    const ListedResults results = keeper.list();
    keeper.takeNews(request.caller, results); // The listing tells it all.
    if (!refreshes)
      return {results};
    const auto replays = request.background ? std::any_cast<std::shared_ptr<Replays>>(request.background->value.get())
                                            : std::make_shared<Replays>();
    if (!request.background)
      replays->renewals = planRenewals(history, timeline.line(), results, replays->obstacles);
    for (const Renewal& one : replays->renewals)
      if (one.task.isImported() && !runsImportedCode)
        return {results,
                StepId::None,
                {"Nothing was run: this task came in a bundle. Read its code, and pass run_code to go on."},
                one.task.recordedCode()};
    if (request.background || replays->renewals.empty())
      return record(request, *replays, results, keeper, steps, *snapshotter.capture());
    for (Renewal& one : replays->renewals) {
      one.study.folder = replays->folder / fmt::to_string(one.task.firstStep());
      one.study.allowsEffects = true; // Those that remain are programs, which are confined as the task is.
      one.task.writeInto(one.study, [&](const char* function, const JsonValue& arguments) {
        return python.rewriteTask(function, arguments);
      });
    }
    throw ContinueInBackground{[replays](const Progress& progress) {
      for (Renewal& one : replays->renewals)
        replayTask(one, progress);
      return std::any(replays);
    }};
  }

  static ResultListing record(const Request& request, const Replays& replays, const ListedResults& before,
                              ResultKeeper& keeper, StepRunner& steps, const Scene& scene) {
    ResultListing listing{before, StepId::None, replays.obstacles};
    FoundResults replayed;
    std::string code;
    for (const Renewal& renewal : replays.renewals) {
      if (!renewal.record.error.empty())
        listing.hints.push_back("Running the task again failed: " + renewal.record.error);
      for (const ListedResult& old : renewal.outdated) {
        const NamedResult* fresh = renewal.renewed(old.result);
        const auto isStanding = [&](const ListedResult& one) { return one.step == old.step; };
        if (!fresh || !anyOf(before, isStanding))
          continue;
        replayed.push_back(renewedResult(renewal, old, *fresh));
        const fs::path made = fs::path(renewal.record.job.folder) / fresh->path;
        code += fresh->isFile()
                    ? fmt::format("__import__('shutil').copyfile({}, {})\n", dump(made.string()), dump(old.result.path))
                    : pythonComment(shortened(inWords(*fresh), 200));
      }
    }
    for (const ListedResult& one : before)
      if (const bool isOnServer = one.state == ResultState::DataChanged && !one.result.basis.serverFiles.empty();
          (one.state == ResultState::SceneChanged || isOnServer) && !one.hasLostItsPlace)
        code += codeToRepeat(one.result, scene);
    if (!code.empty()) {
      CodeRun run{codeToReloadChangedReaders(scene) + code + "pass\n", "Refreshed the results"};
      run.check = [&](Outcome& outcome) {
        FoundResults& found = outcome.results;
        const auto isCopy = [](const FoundResult& one) { return one.result.isFile(); };
        eraseIf(found, isCopy);
        append(found, replayed);
        outcome.readByPython.clear();
      };
      const StepResult step = steps.execute(request, run);
      listing.results = keeper.list();
      listing.step = step.step;
      if (!step.ok)
        listing.hints.push_back("The refresh stopped at " + step.error);
    }
    for (ListedResult& one : listing.results) {
      for (const ListedResult& old : before)
        if (one.step == listing.step && old.task == one.task && old.result.identity() == one.result.identity())
          one.oldValue = old.result.value;
      if (one.step != listing.step && one.state != ResultState::Current)
        one.why += fmt::format("; to renew it, run step {} again", one.step);
    }
    return listing;
  }
};

} // namespace

CommandMaker makeGetResults = defineCommand<GetResults>;

} // namespace pvmcp::commands
