#pragma once

#include "common/Hash.h"
#include "history/StepPayload.h"
#include "history/results/NamedResult.h"

namespace pvmcp {

/// In the order of Step::details, and stored as these numbers.
enum class StepKind { Edit = 0, Query = 1, Move = 2 };

enum class StepStatus { Running, Ok, Error, Cancelled, Timeout, Crashed };
constexpr auto wordsOf(StepStatus) {
  return std::array{"running", "ok", "error", "cancelled", "timeout", "crashed"};
}

constexpr const char* kManualEdit = "manual_edit";
constexpr const char* kCheckpoint = "checkpoint";
constexpr const char* kRestoreFile = "restore_file";
constexpr const char* kMeasure = "measure";
constexpr const char* kNote = "note";
constexpr const char* kRunCases = "run_cases";
constexpr const char* kGetResults = "get_results";

struct Step {
  StepId id = StepId::None;
  RecordingId recording = RecordingId::None;
  StepId parent = StepId::None;
  std::string command;
  std::string author;
  std::int64_t startedMs = 0;
  double durationMs = 0;
  StepStatus status = StepStatus::Running;
  bool warned = false;
  bool bookmarked = false;
  Hash before = Hash::None;
  Hash after = Hash::None;
  Hash picture = Hash::None;
  std::string title;
  std::string note;
  std::string code;
  std::string out;
  std::string err;
  std::string error;
  std::vector<std::string> touched; ///< The names of the sources that it changed.
  StepEffects effects;
  std::variant<EditDetails, QueryDetails, MoveDetails> details;
  StepResults results;

  StepKind kind() const { return static_cast<StepKind>(details.index()); }
  /// Each is blank for a step of another kind.
  const EditDetails& edit() const;
  const MoveDetails& move() const;
  /// The head of the line after this step. Use this instead of working it out elsewhere.
  StepId headAfter() const;
  bool failed() const { return status != StepStatus::Ok && status != StepStatus::Running; }
  bool hasChangedScene() const { return before != after && !edit().trial; }
  /// The title, else the first line of code, else the command.
  std::string heading() const;
};

/// Its effects and details, as they are stored and sent.
JsonValue payloadOf(const Step& step);
void setPayload(Step& step, StepKind kind, const JsonValue& payload);

/// For people: VTK's messages, hints, and what a restore could not bring back.
std::vector<std::string> remarksOf(const Step& step);
/// For people, of a note: whether an agent has had it.
std::string deliveryOf(const Step& note);
/// For people: "created /data/out.vtu".
std::vector<std::string> writtenFilesOf(const Step& step);

/// What it takes to draw a step's place in the tree.
struct StepOutline {
  StepId id;
  StepId parent;
  StepKind kind;
  RequestKey request = RequestKey::None;
  unsigned marks = 0; ///< See `marksOf`.
};

/// Each field that is set narrows the search.
struct StepFilter {
  std::string text; ///< Words that all occur in the title, note, request, code, output, changes or effects.
  std::string author;
  std::string source;
  bool errorsOnly = false;
  bool bookmarksOnly = false;

  unsigned effects = 0; ///< Some bits of `marksOf`, of which a step must have one.
  /// Bounds the work. Of text that is all over the history, only so many of the newest matches are sure to be found.
  /// Words of under three letters are in no index, so without a longer one only so many of the newest steps are read.
  std::int64_t mostStepsRead = std::numeric_limits<std::int64_t>::max();

  bool hasOnlyText() const { return author.empty() && source.empty() && !errorsOnly && !bookmarksOnly && effects == 0; }
  bool isEmpty() const { return text.empty() && hasOnlyText(); }
};

struct Recording {
  RecordingId id = RecordingId::None;
  std::int64_t startedMs = 0;
  StepId head = StepId::None;
  std::string paraview;
  std::int64_t steps = 0;
  bool live = false;
  std::string name; ///< That the analyst gave it, if any.
};

/// Where steps were taken out of a recording.
struct Deletion {
  StepId first = StepId::None; ///< None in an imported recording, whose steps are renumbered.
  std::int64_t count = 0;
  std::int64_t timeMs = 0;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("count", self.count);
    visit("time_ms", self.timeMs);
  }
};

} // namespace pvmcp
