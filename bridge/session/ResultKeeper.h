#pragma once

#include "bridge/session/Timeline.h"
#include "history/results/ResultList.h"

namespace pvmcp {

/// Stores results with their steps, and lists those of the current line.
class ResultKeeper {
public:
  ResultKeeper(Engine& engine, History& history, Timeline& timeline);

  /// Gives a running step its results, with all that they came from. Its files must be known by now.
  void keep(Step& step, const Outcome& outcome);
  void observe(const Step& step);

  /// Oldest first.
  ListedResults list();
  ListedResults listOf(StepId step);
  /// Those of the present task, and all files. It does not look at the scene, so a running step may ask.
  ListedResults listOfTask();
  ResultsByRequest byRequest(ResultJudge::Differences known = {});
  std::function<ResultJudge::Differences()> diskCheck() const { return judge_.diskCheck(); }
  /// Stores the outlines of the models that were measured since the last call. For idle moments.
  void addOutlines();
  /// A notice for the results whose data has changed, unless this caller has had it; else "".
  std::string takeNews(const Caller& caller);
  /// The same from a listing that is at hand.
  std::string takeNews(const Caller& caller, const ListedResults& results);

private:
  /// Those of the line that have one of these bits of `marks`.
  std::vector<StepId> stepsWith(unsigned bits);
  std::vector<Step> earlierStepsOfTask(const Step& step);
  void addPictures(NamedResult& figure, const Outcome& outcome);
  void storeSketch(NamedResult& result);

  Snapshotter& snapshotter_;
  Inspector& inspector_;
  Renderer& renderer_;
  History& history_;
  Timeline& timeline_;
  ResultJudge judge_;
  LocalFiles files_;
  std::set<std::string> modelsToOutline_;
  /// The marks of the steps that bear on results. They are read again when a restore leads into an older recording.
  std::optional<std::map<StepId, unsigned>> marks_{std::in_place};
  std::map<std::string, std::set<std::pair<StepId, std::string>>> told_; ///< By the caller's id.
};

/// A line of Python that measures as the result did, or "" if it is no measurement, or no name finds its source.
std::string codeToMeasure(const NamedResult& result, const Scene& scene);

} // namespace pvmcp
