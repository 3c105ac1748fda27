#include "cases/Refresh.h"

#include "cases/CasePaths.h"
#include "cases/Workers.h"
#include "history/OutsideEffects.h"

namespace pvmcp {

const NamedResult* Renewal::renewed(const NamedResult& old) const {
  const auto found = findIf(
      record.results, [&](const NamedResult& one) { return one.name == old.name && one.isFile() == old.isFile(); });
  return found == record.results.end() || !record.error.empty() ? nullptr : &*found;
}

bool needsReplay(const ListedResult& listed) {
  const NamedResult& result = listed.result;
  // A file that someone has written over is theirs, unless its data has changed too.
  const bool isOnlyOverwritten = result.isFile() && result.basis.doubt.empty() && fs::exists(result.path);
  return result.basis.serverFiles.empty() &&
         (listed.state == ResultState::DataChanged || (listed.state == ResultState::Unknown && !isOnlyOverwritten));
}

std::vector<Renewal> planRenewals(History& history, const std::vector<StepId>& line, const ListedResults& results,
                                  Strings& obstacles) {
  const std::vector<StepId> starts = markedSteps(history, line, marks::kStartsTask);
  std::map<StepId, ListedResults> byTask;
  for (const ListedResult& one : results)
    if (needsReplay(one))
      byTask[one.task].push_back(one);
  std::vector<Renewal> renewals;
  for (const auto& [start, outdated] : byTask) {
    const auto next = std::upper_bound(starts.begin(), starts.end(), start);
    const auto end = next == starts.end() ? line.end() : std::lower_bound(line.begin(), line.end(), *next);
    try {
      Task task(history, {line.begin(), end}, StepId::None);
      if (const Strings effects = task.effects(false); !effects.empty())
        throw std::invalid_argument(listed(effects, 3) + ", and would again");
      renewals.push_back({std::move(task), outdated});
    } catch (const std::invalid_argument& error) {
      obstacles.push_back(fmt::format("The task of {} was not run again: {}.", outdated[0].result.name, error.what()));
    }
  }
  return renewals;
}

void replayTask(Renewal& renewal, const Progress& progress) {
  std::optional<CaseJob> job = CaseJob{{}, (renewal.study.folder / "control").string(), Hash::None, true};
  job->listing = listingOf("");
  const auto ended = [&](const CaseJob& done) {
    renewal.record = CaseRecord::load(done.folder).value_or(CaseRecord());
  };
  const auto whileWaiting = [&] {
    if (progress.mustStop())
      throw std::runtime_error("the refresh was stopped");
  };
  renewal.study.bringUpToDate();
  progress.report("the task of " + renewal.outdated[0].result.name, 0);
  Workers(renewal.study, {1}).run([&] { return std::exchange(job, std::nullopt); }, ended, whileWaiting);
}

} // namespace pvmcp
