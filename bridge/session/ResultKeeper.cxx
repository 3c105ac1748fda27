#include "bridge/session/ResultKeeper.h"

#include "scene/PythonText.h"

namespace pvmcp {
namespace {

constexpr unsigned kMarksOfInterest = marks::kHasResults | marks::kStartsTask | marks::kFeedsResults;
constexpr int kMostThumbnails = 12; // For one step.

std::string unseenInputOf(const Outcome& outcome) {
  for (const std::string& effect : outcome.untracked)
    if (startsWith(effect, "ran ") || startsWith(effect, "forked "))
      return effect + ", whose reads cannot be seen";
  if (!outcome.hosts.empty())
    return "contacted " + outcome.hosts[0];
  return outcome.unseenInput.empty() ? "" : "used `" + outcome.unseenInput + "`, whose input cannot be checked";
}

/// `steps` are those of the task so far, oldest first. A file that was read twice counts as it was when it went into
/// the result's variables, and else as it was last read.
void addWhatPythonRead(FoundResult& found, const std::vector<const Step*>& steps) {
  FileStamps read;
  const auto supplies = [&](const Step* step) { return step == steps.back() || holds(found.suppliers, step->id); };
  for (const Step* step : steps) {
    if (supplies(step))
      read.insert(step->results.readByPython.begin(), step->results.readByPython.end());
    if (std::string& doubt = found.result.basis.doubt;
        doubt.empty() && !step->results.unseenInput.empty() && (supplies(step) || !step->touched.empty()))
      doubt = fmt::format("step {} {}", step->id, step->results.unseenInput);
  }
  for (auto step = steps.rbegin(); step != steps.rend(); ++step)
    read.insert((*step)->results.readByPython.begin(), (*step)->results.readByPython.end());
  read.erase(found.result.path);
  for (const Step* step : steps) // Running the task again would write these anew.
    for (const WrittenFile& file : step->effects.files)
      if (file.action == "created" && step->command != kRunCases)
        read.erase(file.path);
  found.stamps.insert(read.begin(), read.end());
}

/// Those by which the task opened the result's files: they match one of them.
void addPatterns(FoundResult& found, const std::vector<const Step*>& steps) {
  for (auto step = steps.rbegin(); step != steps.rend(); ++step)
    for (const auto& [path, stamp] : (*step)->results.readByPython) {
      const auto isUsed = [&](const auto& match) {
        const auto next = found.stamps.lower_bound(match.first);
        return !match.first.empty() && next != found.stamps.end() && startsWith(next->first, match.first);
      };
      if (stamp && stamp->pieces && anyOf(*stamp->pieces, isUsed))
        found.stamps.emplace(path, stamp);
    }
}

} // namespace

ResultKeeper::ResultKeeper(Engine& engine, History& history, Timeline& timeline)
    : snapshotter_(engine), inspector_(engine), renderer_(engine), history_(history), timeline_(timeline),
      judge_(history) {
  judge_.serverStamps = [&engine](const FileStamps& earlier) { return engine.serverStamps(earlier); };
}

std::vector<StepId> ResultKeeper::stepsWith(unsigned bits) {
  if (!marks_) {
    StepFilter filter;
    filter.effects = kMarksOfInterest;
    const std::vector<StepOutline> marked = history_.outline(RecordingId::None, filter);
    marks_.emplace();
    for (const StepOutline& step : marked)
      marks_->emplace(step.id, step.marks);
  }
  std::vector<StepId> steps;
  for (const auto& [id, marks] : *marks_)
    if ((marks & bits) != 0 && timeline_.isOnLine(id))
      steps.push_back(id);
  return steps;
}

void ResultKeeper::observe(const Step& step) {
  if (step.kind() == StepKind::Move && !timeline_.line().empty())
    if (const std::optional<Step> first = history_.find(timeline_.line().front());
        first && first->recording != step.recording)
      marks_.reset();
  if (const unsigned bits = marksOf(step); marks_ && (bits & kMarksOfInterest) != 0)
    marks_->emplace(step.id, bits);
}

std::vector<Step> ResultKeeper::earlierStepsOfTask(const Step& step) {
  std::vector<Step> steps;
  for (const StepId id : stepsWith(step.edit().taskStart ? 0 : marks::kFeedsResults | marks::kStartsTask))
    if (std::optional<Step> earlier = history_.find(id)) {
      if (earlier->edit().taskStart)
        steps.clear();
      steps.push_back(std::move(*earlier));
    }
  return steps;
}

void ResultKeeper::addPictures(NamedResult& figure, const Outcome& outcome) {
  Tile tile{"", figure.path};
  for (const Figure& preview : outcome.figures)
    if (preview.path == figure.path && !preview.tiles.empty())
      tile = preview.tiles.back();
  if (const std::optional<Picture> picture = renderer_.reproduce({tile}))
    figure.thumbnail = toBase64(picture->preview);
  if (!tile.png.empty()) // Its own format is one that no browser shows.
    figure.copy = history_.savePicture(tile.png);
}

void ResultKeeper::storeSketch(NamedResult& result) {
  const JsonValue sketch = std::exchange(result.newSketch, nullptr);
  if (sketch.is_null())
    return;
  result.sketch = history_.savePicture(dump(sketch));
  if (const std::string model = textOf(sketch, "model"); !model.empty()) {
    result.model = hashOf(model);
    modelsToOutline_.insert(model);
  }
}

void ResultKeeper::addOutlines() {
  Strings missing;
  for (const std::string& model : std::exchange(modelsToOutline_, {}))
    if (history_.picture(hashOf(model)).empty())
      missing.push_back(model);
  const JsonValue outlines = inspector_.outlines(missing);
  for (const auto& [model, outline] : outlines.items())
    history_.savePicture(dump(outline), hashOf(model));
}

void ResultKeeper::keep(Step& step, const Outcome& outcome) {
  StepResults& kept = step.results;
  kept.readByPython = outcome.readByPython;
  kept.unseenInput = unseenInputOf(outcome);
  kept.answer = outcome.answer;
  const std::vector<Step> earlier = outcome.results.empty() ? std::vector<Step>() : earlierStepsOfTask(step);
  std::vector<const Step*> task;
  for (const Step& one : earlier)
    if (one.command != kRunCases) // What it read counts only for those who use its table.
      task.push_back(&one);
  int thumbnails = 0;
  for (FoundResult found : outcome.results) {
    std::vector<const Step*> steps = task;
    for (const Step& one : earlier)
      if (one.command == kRunCases && holds(found.suppliers, one.id))
        steps.push_back(&one);
    steps.push_back(&step);
    if (found.isComputed)
      addWhatPythonRead(found, steps);
    else if (found.result.renews == StepId::None)
      addPatterns(found, steps);
    NamedResult& result = kept.named.emplace_back(std::move(found.result));
    result.basis.files.clear();
    for (const auto& [path, stamp] : found.stamps) {
      result.basis.files.push_back(path);
      kept.inputs.emplace(path, stamp);
    }
    result.content = result.isFile() ? files_.contentOf(result.path) : Hash::None;
    if (result.isFigure() && !step.edit().trial && thumbnails++ < kMostThumbnails)
      addPictures(result, outcome);
    if (isTableFile(result.path))
      result.rows = rowsOf(result);
    storeSketch(result);
  }
}

ListedResults ResultKeeper::list() {
  const std::vector<StepId> steps = stepsWith(marks::kHasResults | marks::kStartsTask);
  return steps.empty() ? ListedResults() : judge_.list(steps, snapshotter_.capture());
}

ListedResults ResultKeeper::listOf(StepId step) {
  return judge_.list({step}, snapshotter_.capture());
}

ListedResults ResultKeeper::listOfTask() {
  const std::vector<StepId> starts = stepsWith(marks::kStartsTask);
  ListedResults results = judge_.list(stepsWith(marks::kHasResults | marks::kStartsTask), nullptr);
  const auto isOfAnother = [&](const ListedResult& one) {
    return !one.result.isFile() && !starts.empty() && one.task != starts.back();
  };
  eraseIf(results, isOfAnother);
  return results;
}

ResultsByRequest ResultKeeper::byRequest(ResultJudge::Differences known) {
  const std::vector<StepId> steps = stepsWith(marks::kHasResults | marks::kStartsTask);
  return judge_.byRequest(steps, steps.empty() ? nullptr : snapshotter_.capture(), std::move(known));
}

std::string ResultKeeper::takeNews(const Caller& caller) {
  return takeNews(caller, judge_.list(stepsWith(marks::kHasResults), nullptr)); // Only the files matter, and no scene.
}

std::string ResultKeeper::takeNews(const Caller& caller, const ListedResults& results) {
  std::set<std::pair<StepId, std::string>> changed;
  Strings names;
  std::string why;
  for (const ListedResult& one : results)
    if (const std::pair key(one.step, one.result.identity()); one.state == ResultState::DataChanged) {
      changed.insert(key);
      if (told_[caller.id].count(key) == 0) {
        names.push_back(one.result.name);
        why = one.why;
      }
    }
  if (changed.empty())
    told_.erase(caller.id);
  else
    told_[caller.id] = std::move(changed);
  return names.empty() ? ""
                       : fmt::format("The data of these results has changed: {} ({}). get_results with refresh "
                                     "recomputes them, or names the step to run again.",
                                     listed(names, 8), why);
}

std::string codeToMeasure(const NamedResult& result, const Scene& scene) {
  Strings arguments;
  for (const ProxyKey key : result.measured) {
    const ProxyRecord& source = scene.proxy(key);
    const std::vector<ProxyKey> all = scene.proxies();
    const auto isNamesake = [&](ProxyKey other) {
      return scene.proxy(other).kind() == ProxyKind::Source && scene.proxy(other).name() == source.name();
    };
    if (source.kind() != ProxyKind::Source || std::count_if(all.begin(), all.end(), isNamesake) != 1)
      return "";
    arguments.push_back((arguments.empty() ? "" : "minus=") + dump(source.name()));
  }
  for (const auto& [name, value] : result.question.items())
    if (isPythonName(name))
      arguments.push_back(name + "=" + pythonLiteral(value));
  return result.question.empty() || result.measured.empty() ? "" : "post.measure(" + join(arguments, ", ") + ")\n";
}

} // namespace pvmcp
