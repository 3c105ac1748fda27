#pragma once

#include "history/History.h"
#include "history/files/LocalFiles.h"

namespace pvmcp {

/// A result with its state, as the wire, the panel and the report give it.
struct ListedResult {
  NamedResult result;
  StepId step = StepId::None;
  ResultState state = ResultState::Unknown;
  std::string why;
  std::optional<JsonValue> oldValue; ///< Before a refresh.
  /// These are not sent.
  RequestKey request = RequestKey::None;
  StepId task = StepId::None; ///< The step that started its task, if one did.
  /// Its step took several results from one filter that it kept editing, so it cannot be measured again by itself.
  bool hasLostItsPlace = false;

  bool needsAttention() const { return state != ResultState::Current; }
  /// The step that first gave it.
  StepId origin() const { return result.renews == StepId::None ? step : result.renews; }

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("name", self.result.name, kAlways);
    visit("value", self.result.value, self.result.isFile() ? WhenEmpty::LeaveOut : kAlways);
    visit("path", self.result.path);
    visit("unit", self.result.unit, kAlways);
    visit("uncertainty", self.result.uncertainty);
    visit("measured", self.result.place, kAlways);
    visit("caveats", self.result.caveats, kAlways);
    visit("solver_value", self.result.solverValue);
    visit("entry_id", self.step);
    visit("state", self.state);
    visit("why", self.why, kAlways);
    visit("old_value", self.oldValue);
  }
};
using ListedResults = std::vector<ListedResult>;

/// What came of one request.
struct RequestResults {
  std::string request; ///< The user's words.
  ListedResults results;
  Answer answer;
  StepId answerStep = StepId::None;
  ListedResults cited; ///< Those that the answer refers to, which may be of earlier requests.

  /// Null if that result is gone.
  const ListedResult* citedBy(const AnswerPart& part) const;
};
using ResultsByRequest = std::map<RequestKey, RequestResults>;

/// "lift = 12.5 N (step 4; its data changed: /data/a.vtu has changed)".
std::string inWords(const ListedResult& listed);
/// "data changed", for people.
std::string stateInWords(ResultState state);

/// Works out the states of results.
class ResultJudge {
public:
  explicit ResultJudge(History& history) : history_(history) {}

  /// Set by a ParaView. It gives a remote server's files as they are now, or nothing without such a server.
  std::function<std::optional<FileStamps>(const FileStamps&)> serverStamps = [](const FileStamps&) {
    return std::nullopt;
  };

  /// How each file that was looked at differs now.
  using Differences = std::map<std::shared_ptr<WatchedFile>, std::string>;

  /// The results that stand after these steps, oldest first. The steps are those of a line that have results or start
  /// a task. Without a scene, no result is current.
  ListedResults list(const std::vector<StepId>& steps, const ScenePtr& scene, Differences known = {});
  /// The same, with the answers.
  ResultsByRequest byRequest(const std::vector<StepId>& steps, const ScenePtr& scene, Differences known = {});
  /// The part of the next listing that waits for the disk, for any thread to do beforehand.
  std::function<Differences()> diskCheck() const;

private:
  /// A finished step's results never change, and they are listed often. Steps share the files that they read alike.
  struct KnownStep : Step {
    std::map<std::string, std::shared_ptr<WatchedFile>> files;
  };

  /// Null for one that has been deleted.
  const KnownStep* stepWithId(StepId id);
  void judge(ListedResult& listed, const KnownStep& step, const ScenePtr& scene, Differences& known);
  Strings changedFiles(const ResultBasis& basis, const KnownStep& step, Differences& known, std::string& doubt);

  History& history_;
  LocalFiles files_;
  std::set<std::string> written_; ///< By the steps that were listed. They are no news in a folder.
  std::map<StepId, KnownStep> steps_;
  std::map<std::string, std::vector<std::shared_ptr<WatchedFile>>> watched_; ///< By their paths.
  std::set<std::shared_ptr<WatchedFile>> lastChecked_;
};

/// Those steps of a line that have one of these bits of StepOutline::marks.
std::vector<StepId> markedSteps(History& history, const std::vector<StepId>& line, unsigned marks);

/// For each step of a line that stands reverted, the step that reverted it.
std::map<StepId, StepId> revertedSteps(History& history, const std::vector<StepId>& line);

/// The pictures that tell best what a step did: the figure that it overwrote and the new one, or else the view.
std::pair<std::string, std::string> picturesAround(History& history, const Step& step);

} // namespace pvmcp
