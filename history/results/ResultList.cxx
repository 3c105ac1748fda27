#include "history/results/ResultList.h"

#include "common/Files.h"
#include "history/OutsideEffects.h"
#include "history/results/Basis.h"

namespace pvmcp {
namespace {

bool haveSameFilterSetOtherwise(const ResultBasis& a, const ResultBasis& b) {
  const auto isSetOtherwise = [](const ResultInput& x, const ResultInput& y) {
    return x.key == y.key && x.settings != y.settings;
  };
  return std::find_first_of(a.inputs.begin(), a.inputs.end(), b.inputs.begin(), b.inputs.end(), isSetOtherwise) !=
         a.inputs.end();
}

bool hasLostItsPlace(const NamedResult& result, const Step& step, const Scene& scene) {
  ResultBasis atAnyTime = result.basis;
  atAnyTime.time.reset();
  const auto isOfSameLoop = [&](const NamedResult& other) {
    return haveSameFilterSetOtherwise(result.basis, other.basis);
  };
  return !editsSince(atAnyTime, scene).empty() &&
         std::any_of(step.results.named.begin(), step.results.named.end(), isOfSameLoop);
}

} // namespace

std::string stateInWords(ResultState state) {
  return state == ResultState::Unknown ? "cannot be checked" : replaced(wordFor(state), "_", " ");
}

std::string inWords(const ListedResult& listed) {
  const NamedResult& result = listed.result;
  const Strings doubts = doubtsOf(result);
  return fmt::format("{} (step {}, {}{}{}){}{}", result.isFile() ? result.path : shortened(inWords(result), 600),
                     listed.step, wordFor(listed.state), listed.why.empty() ? "" : ": " + listed.why,
                     listed.oldValue ? "; it was " + valueInWords(*listed.oldValue, result.unit) : "",
                     result.place.empty() || result.isFile() ? "" : " on " + result.place,
                     doubts.empty() ? "" : ". Doubt: " + join(doubts, " "));
}

std::vector<StepId> markedSteps(History& history, const std::vector<StepId>& line, unsigned marks) {
  StepFilter filter;
  filter.effects = marks;
  std::vector<StepId> found;
  for (const StepOutline& step : history.outline(RecordingId::None, filter))
    if (std::binary_search(line.begin(), line.end(), step.id))
      found.push_back(step.id);
  return found;
}

std::map<StepId, StepId> revertedSteps(History& history, const std::vector<StepId>& line) {
  const std::vector<StepId> reverts = markedSteps(history, line, marks::kReverts);
  std::map<StepId, StepId> reverted;
  for (auto id = reverts.rbegin(); id != reverts.rend(); ++id)
    if (const Step revert = history.step(*id); reverted.count(*id) == 0)
      for (const StepId step : revert.edit().reverted)
        reverted.emplace(step, *id);
  return reverted;
}

Strings ResultJudge::changedFiles(const ResultBasis& basis, const FileStamps& stamps, Differences& known,
                                  std::string& doubt) {
  Strings changes;
  for (const std::string& path : basis.files) {
    const std::optional<FileStamp>* then = findIn(stamps, path);
    if (!then) {
      doubt = path + " was not fingerprinted";
      continue;
    }
    const std::string key = path + (*then ? dump(toJson(**then)) : "");
    if (known.count(key) == 0) {
      const bool isOnServer = std::binary_search(basis.serverFiles.begin(), basis.serverFiles.end(), path);
      const std::optional<FileStamps> now =
          isOnServer ? serverStamps({{path, *then}}) : files_.currentStamps({{path, *then}});
      if (!now) {
        doubt = path + " is on a server that is not connected";
        continue;
      }
      known[key] = describeDifference(*then, now->at(path));
    }
    if (!known[key].empty())
      changes.push_back(path + " " + known[key]);
  }
  return changes;
}

void ResultJudge::judge(ListedResult& listed, const Step& step, const ScenePtr& scene, Differences& known) {
  const NamedResult& result = listed.result;
  std::string doubt = scene ? result.basis.doubt : "there is no snapshot of the scene to compare with";
  if (result.isFile() && result.content != Hash::None && files_.contentOf(result.path) != result.content)
    doubt = fs::exists(result.path) ? "the file has been overwritten since" : "the file is gone";
  const Strings changes = changedFiles(result.basis, step.results.inputs.stamps, known, doubt);
  const Strings edits = scene ? editsSince(result.basis, *scene) : Strings();
  listed.state = !changes.empty() ? ResultState::DataChanged
                 : !edits.empty() ? ResultState::SceneChanged
                 : !doubt.empty() ? ResultState::Unknown
                                  : ResultState::Current;
  listed.why = !changes.empty() ? pvmcp::listed(changes, 3) : !edits.empty() ? pvmcp::listed(edits, 3) : doubt;
  listed.hasLostItsPlace = !edits.empty() && !result.question.empty() && hasLostItsPlace(result, step, *scene);
  if (listed.state == ResultState::SceneChanged && result.identity() != step.results.named.back().identity())
    if (const ScenePtr left = history_.snapshots().load(step.after).scene())
      listed.isOneOfASeries = !editsSince(result.basis, *left).empty();
}

const Step* ResultJudge::stepWithId(StepId id) {
  if (steps_.count(id) == 0)
    if (std::optional<Step> step = history_.find(id); step && step->status != StepStatus::Running)
      steps_.emplace(id, std::move(*step));
  return findIn(steps_, id);
}

ListedResults ResultJudge::list(const std::vector<StepId>& steps, const ScenePtr& scene) {
  constexpr std::size_t kMostSpareSteps = 1000;
  if (steps.size() > 1 && steps_.size() > steps.size() + kMostSpareSteps)
    steps_.clear();
  ListedResults found;
  std::set<std::string> identities;
  Differences known;
  ScenePtr endOfTask = scene;
  for (auto id = steps.rbegin(); id != steps.rend(); ++id) {
    const Step* step = stepWithId(*id);
    if (!step)
      continue;
    for (auto result = step->results.named.rbegin(); result != step->results.named.rend(); ++result)
      if (identities.insert(result->identity()).second) {
        ListedResult& listed = found.emplace_back(ListedResult{*result, *id});
        listed.request = step->effects.requestKey;
        judge(listed, *step, endOfTask, known);
      }
    // Starting a new task is no edit to the one before it.
    if (step->edit().taskStart && scene)
      endOfTask = history_.snapshots().load(step->before).scene();
  }
  std::reverse(found.begin(), found.end());
  return found;
}

std::pair<std::string, std::string> picturesAround(History& history, const Step& step) {
  for (const NamedResult& figure : step.results.named) {
    if (figure.thumbnail.empty())
      continue;
    const std::vector<StepId> earlier = markedSteps(history, history.line(step.parent), marks::kHasResults);
    for (auto id = earlier.rbegin(); id != earlier.rend(); ++id)
      for (const NamedResult& old : history.step(*id).results.named)
        if (old.path == figure.path)
          return {fromBase64(old.thumbnail), fromBase64(figure.thumbnail)};
    const auto isOverwritten = [&](const WrittenFile& file) {
      return file.path == figure.path && file.action == "overwritten";
    };
    if (std::any_of(step.effects.files.begin(), step.effects.files.end(), isOverwritten))
      return {"", fromBase64(figure.thumbnail)};
  }
  return {history.picture(history.pictureBefore(step)), history.picture(history.pictureAfter(step))};
}

} // namespace pvmcp
