#include "bridge/commands/Command.h"
#include "bridge/session/Proposal.h"
#include "bridge/session/StepRunner.h"
#include "history/results/Basis.h"
#include "scene/PythonText.h"

namespace pvmcp::commands {
namespace {

/// For those readers of the results whose files have changed.
std::string codeToReload(const ListedResults& results, const Scene& scene) {
  LocalFiles disk;
  std::set<std::string> lines;
  for (const ListedResult& one : results)
    for (const ResultInput& input : one.result.basis.inputs) {
      const FileStamps then = dataFilesOf(scene.proxy(input.key));
      for (const auto& [path, now] : disk.currentStamps(then))
        if (scene.proxy(input.key).kind() == ProxyKind::Source && !describeDifference(then.at(path), now).empty())
          lines.insert("ReloadFiles(FindSource(" + dump(scene.proxy(input.key).name()) + "))\n");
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

struct GetResults {
  bool refreshes = false;

  void describe(CommandSpec& spec) {
    spec.name = kGetResults;
    spec.effect = Effect::Reads;
    spec.editsWith = "refresh";
    spec.tool = "get_results";
    spec.toolDescription = "List the named values, figures and tables, and whether each is still current.";
    spec.parameters.add("refresh", refreshes, "Reload changed files, and measure again.");
    spec.propose = [](Proposal& proposal, History&, Timeline&) {
      proposal.title = "Reload changed files, and measure the results again";
    };
  }

  ResultListing run(const Request& request, ResultKeeper& keeper, StepRunner& steps, Snapshotter& snapshotter) const {
    ResultListing listing{keeper.list()};
    if (!refreshes)
      return listing;
    const ScenePtr scene = snapshotter.capture();
    ListedResults renewed;
    std::string code;
    for (const ListedResult& one : listing.results)
      if (const std::string line =
              one.state == ResultState::Current || one.hasLostItsPlace ? "" : codeToRepeat(one.result, *scene);
          !line.empty()) {
        renewed.push_back(one);
        code += line;
      }
    if (!code.empty()) {
      const StepResult step =
          steps.execute(request, {codeToReload(renewed, *scene) + code + "pass\n", "Refreshed the results"});
      listing = {keeper.list(), step.step, step.ok ? Strings() : Strings{"The refresh stopped at " + step.error}};
    }
    for (ListedResult& one : listing.results) {
      for (const ListedResult& old : renewed)
        if (one.step == listing.step && old.result.name == one.result.name)
          one.oldValue = old.result.value;
      if (one.step != listing.step && one.state != ResultState::Current)
        one.why += fmt::format("; to renew it, run step {} again{}", one.step,
                               one.state == ResultState::DataChanged ? ", once that file has been read again" : "");
    }
    return listing;
  }
};

} // namespace

Command makeGetResults() {
  return defineCommand<GetResults>();
}

} // namespace pvmcp::commands
