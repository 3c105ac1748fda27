#include "history/results/ResultList.h"

#include "common/Files.h"
#include "history/OutsideEffects.h"
#include "history/files/Patterns.h"
#include "history/files/Pieces.h"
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
  return anyOf(step.results.named,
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

const ListedResult* RequestResults::citedBy(const AnswerPart& part) const {
  const auto found = findIf(cited, [&](const ListedResult& one) { return one.result.identity() == part.result; });
  return found == cited.end() ? nullptr : &*found;
}

Strings ResultJudge::changedFiles(const ResultBasis& basis, const KnownStep& step, Differences& known,
                                  std::string& doubt) {
  Strings changes;
  for (const std::string& path : basis.files) {
    const std::shared_ptr<WatchedFile>* watched = findIn(step.files, path);
    if (!watched) {
      doubt = path + " was not fingerprinted";
      continue;
    }
    const std::shared_ptr<WatchedFile>& file = *watched;
    const bool isOnServer = std::binary_search(basis.serverFiles.begin(), basis.serverFiles.end(), path);
    const bool isPattern = startsWith(path, kPatternMark);
    if (!isOnServer && !isPattern)
      lastChecked_.insert(file);
    if (known.count(file) == 0 && isOnServer) {
      const std::optional<FileStamps> now = serverStamps({{path, file->then()}});
      if (!now) {
        doubt = path + " is on a server that is not connected";
        continue;
      }
      known[file] = describeDifference(file->then(), now->at(path));
    } else if (std::int64_t nothing = 0; known.count(file) == 0) {
      known[file] = isPattern ? describeDifference(withoutPieces(file->then(), written_),
                                                   withoutPieces(files_.stamp(path, nothing), written_))
                              : file->difference();
    }
    if (const std::string& difference = known[file]; !difference.empty()) {
      const fs::path folder = foamCaseOf(path); // People know a case by its folder.
      changes.push_back((folder.empty() ? replaced(path, kPatternMark, "") : folder.string()) + " " + difference);
    }
  }
  return changes;
}

std::function<ResultJudge::Differences()> ResultJudge::diskCheck() const {
  return [files = lastChecked_] {
    Differences found;
    for (const std::shared_ptr<WatchedFile>& file : files)
      found[file] = file->difference();
    return found;
  };
}

void ResultJudge::judge(ListedResult& listed, const KnownStep& step, const ScenePtr& scene, Differences& known) {
  const NamedResult& result = listed.result;
  std::string doubt = scene ? result.basis.doubt : "there is no snapshot of the scene to compare with";
  if (result.isFile() && result.content != Hash::None && files_.contentOf(result.path) != result.content)
    doubt = fs::exists(result.path) ? "the file has been overwritten since" : "the file is gone";
  const Strings changes = changedFiles(result.basis, step, known, doubt);
  const Step* origin = stepWithId(listed.origin());
  const bool mayBeEdited = scene && origin && !editsBetween(result.basis, nullptr, *scene).empty();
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

const ResultJudge::KnownStep* ResultJudge::stepWithId(StepId id) {
  std::optional<Step> step = steps_.count(id) == 0 ? history_.find(id) : std::nullopt;
  if (!step || step->status == StepStatus::Running)
    return findIn(steps_, id);
  KnownStep& known = steps_[id] = {std::move(*step)};
  known.results.readByPython = {};
  for (auto& [path, stamp] : std::exchange(known.results.inputs, {})) {
    std::vector<std::shared_ptr<WatchedFile>>& versions = watched_[path];
    if (versions.empty() || !(versions.back()->then() == stamp))
      versions.push_back(std::make_shared<WatchedFile>(path, std::move(stamp)));
    known.files[path] = versions.back();
  }
  return &known;
}

ResultsByRequest ResultJudge::byRequest(const std::vector<StepId>& steps, const ScenePtr& scene, Differences known) {
  lastChecked_.clear();
  const ListedResults results = list(steps, scene, std::move(known));
  ResultsByRequest requests;
  for (const ListedResult& one : results)
    requests[one.request].results.push_back(one);
  StepId task = StepId::None;
  for (const StepId id : steps) {
    const Step* step = stepWithId(id);
    task = step && step->edit().taskStart ? id : task;
    if (!step || (step->results.answer.empty() && requests.count(step->effects.requestKey) == 0))
      continue;
    RequestResults& own = requests[step->effects.requestKey];
    own.request = step->effects.request;
    if (const Answer& answer = step->results.answer; !answer.empty()) {
      own = {own.request, std::move(own.results), answer, id};
      std::copy_if(results.begin(), results.end(), std::back_inserter(own.cited), [&](const ListedResult& one) {
        const auto refersToIt = [&](const AnswerPart& part) { return part.result == one.result.identity(); };
        return (one.task == task || one.result.isFile()) && anyOf(answer, refersToIt);
      });
    }
  }
  return requests;
}

ListedResults ResultJudge::list(const std::vector<StepId>& steps, const ScenePtr& scene, Differences known) {
  constexpr std::size_t kMostSpareSteps = 1000;
  if (steps.size() > 1 && steps_.size() > steps.size() + kMostSpareSteps) {
    steps_.clear();
    watched_.clear();
    lastChecked_.clear();
  }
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
  for (auto id = steps.rbegin(); id != steps.rend(); ++id) {
    const KnownStep* step = stepWithId(*id);
    for (std::size_t i = step ? step->results.named.size() : 0; i-- > 0;) {
      ListedResult listed{step->results.named[i], *id};
      const auto& [task, follower] = *std::prev(followers.upper_bound(listed.origin()));
      if (!identities.emplace(listed.result.isFile() ? StepId::None : task, listed.result.identity()).second)
        continue;
      if (ends.count(task) == 0)
        ends[task] = follower && scene ? history_.snapshots().load(follower->before).scene() : scene;
      const Step* origin = stepWithId(listed.origin());
      listed.task = task;
      listed.request = (origin ? *origin : *step).effects.requestKey;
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
    if (anyOf(step.effects.files, isOverwritten))
      return {"", fromBase64(figure.thumbnail)};
  }
  return {history.picture(history.pictureBefore(step)), history.picture(history.pictureAfter(step))};
}

} // namespace pvmcp
