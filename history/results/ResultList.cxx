#include "history/results/ResultList.h"

#include "common/Files.h"
#include "history/OutsideEffects.h"
#include "history/files/Patterns.h"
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

bool isFromAMovingFilter(const NamedResult& result, const Step& step) {
  return std::any_of(step.results.named.begin(), step.results.named.end(),
                     [&](const NamedResult& other) { return haveSameFilterSetOtherwise(result.basis, other.basis); });
}

std::optional<FileStamp> withoutPieces(std::optional<FileStamp> stamp, const std::set<std::string>& names) {
  for (const std::string& name : stamp && stamp->pieces ? names : std::set<std::string>())
    stamp->pieces->erase(name);
  return stamp;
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
    const std::optional<FileStamp>* key = then;
    const auto isAlike = [&](const auto& other) { return other.first == then || *other.first == *then; };
    if (const auto alike = std::find_if(known[path].begin(), known[path].end(), isAlike); alike != known[path].end()) {
      key = alike->first;
    } else {
      const bool isOnServer = std::binary_search(basis.serverFiles.begin(), basis.serverFiles.end(), path);
      const std::optional<FileStamps> now =
          isOnServer ? serverStamps({{path, *then}}) : files_.currentStamps({{path, *then}});
      if (!now) {
        doubt = path + " is on a server that is not connected";
        continue;
      }
      known[path][key] = startsWith(path, kPatternMark) ? describeDifference(withoutPieces(*then, written_),
                                                                             withoutPieces(now->at(path), written_))
                                                        : describeDifference(*then, now->at(path));
    }
    if (const std::string& difference = known[path][key]; !difference.empty())
      changes.push_back(replaced(path, std::string(kPatternMark), "") + " " + difference);
  }
  return changes;
}

void ResultJudge::judge(ListedResult& listed, const Step& step, const ScenePtr& scene, Differences& known) {
  const NamedResult& result = listed.result;
  std::string doubt = scene ? result.basis.doubt : "there is no snapshot of the scene to compare with";
  if (result.isFile() && result.content != Hash::None && files_.contentOf(result.path) != result.content)
    doubt = fs::exists(result.path) ? "the file has been overwritten since" : "the file is gone";
  const Strings changes = changedFiles(result.basis, step.results.inputs.stamps, known, doubt);
  const Step* origin = stepWithId(listed.origin());
  const bool mayBeEdited = scene && origin && !isAsItWas(result.basis, *scene);
  const ScenePtr left = mayBeEdited ? history_.snapshots().load(origin->after).scene() : nullptr;
  // A measurement that changed nothing has no snapshot, and left its filters as it found them.
  const Strings edits = mayBeEdited ? editsBetween(result.basis, left.get(), *scene) : Strings();
  listed.state = !changes.empty() ? ResultState::DataChanged
                 : !edits.empty() ? ResultState::SceneChanged
                 : !doubt.empty() ? ResultState::Unknown
                                  : ResultState::Current;
  listed.why = !changes.empty() ? pvmcp::listed(changes, 3) : !edits.empty() ? pvmcp::listed(edits, 3) : doubt;
  listed.hasLostItsPlace = !edits.empty() && isFromAMovingFilter(result, *origin);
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
  // Starting a new task is no edit to the one before it, so each task is judged by the scene at its end.
  std::map<StepId, const Step*> followers{{StepId::None, nullptr}};
  written_.clear();
  for (const StepId id : steps)
    if (const Step* step = stepWithId(id)) {
      if (step->edit().taskStart) {
        followers.rbegin()->second = step;
        followers[id] = nullptr;
      }
      for (const WrittenFile& file : step->effects.files)
        written_.insert(file.path);
    }
  ListedResults found;
  std::set<std::pair<StepId, std::string>> identities;
  std::map<StepId, ScenePtr> ends;
  Differences known;
  for (auto id = steps.rbegin(); id != steps.rend(); ++id) {
    const Step* step = stepWithId(*id);
    for (std::size_t i = step ? step->results.named.size() : 0; i-- > 0;) {
      ListedResult listed{step->results.named[i], *id};
      const auto& [task, follower] = *std::prev(followers.upper_bound(listed.origin()));
      if (!identities.emplace(listed.result.isFile() ? StepId::None : task, listed.result.identity()).second)
        continue;
      if (ends.count(task) == 0)
        ends[task] = follower && scene ? history_.snapshots().load(follower->before).scene() : scene;
      const Step* origin = stepWithId(listed.origin());
      listed.task = task;
      listed.request = (origin ? origin : step)->effects.requestKey;
      judge(listed, *step, ends[task], known);
      found.push_back(std::move(listed));
    }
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
