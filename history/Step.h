#pragma once

#include "common/Json.h"
#include "history/Content.h"

namespace pvmcp {

/// Of a step or a recording. Never reused; 0 stands for none.
using Id = std::int64_t;

/// Stored as these numbers.
enum class StepKind {
  Edit = 0, ///< Code, a change by hand or a checkpoint.
  Look = 1, ///< A read-only command.
  Move = 2, ///< A restore, undo or redo. It moves the head, and is itself on no line.
};

namespace status {
constexpr const char* kRunning = "running";
constexpr const char* kOk = "ok";
constexpr const char* kError = "error";
constexpr const char* kCancelled = "cancelled";
constexpr const char* kTimeout = "timeout";
constexpr const char* kCrashed = "crashed";
} // namespace status

constexpr const char* kManualEdit = "manual_edit";

struct Step {
  Id id = 0;
  Id recording = 0;
  Id parent = 0;
  StepKind kind = StepKind::Edit;
  std::string command;
  std::string author;
  std::int64_t startedMs = 0;
  double durationMs = 0;
  std::string status = status::kRunning;
  bool warned = false;
  bool bookmarked = false;
  Hash before = 0;
  Hash after = 0;
  Hash picture = 0;
  std::string title;
  std::string note;
  std::string code;
  std::string out;
  std::string err;
  std::string error;
  std::vector<std::string> touched; ///< The names of the sources that it changed.
  Json details = Json::object();    ///< params, changes, messages, hints, traceback, files and so on.

  bool failed() const { return status != status::kOk && status != status::kRunning; }
  /// The title, else the first line of code, else the command.
  std::string heading() const;
};

/// An entry of `get_history`. A preview has its texts cut short and its details left out.
Json toJson(const Step& step, bool preview = false);

/// For people: VTK's messages, hints, and what a restore could not bring back.
std::vector<std::string> remarksOf(const Step& step);
/// For people: "created /data/out.vtu".
std::vector<std::string> writtenFilesOf(const Step& step);

/// What it takes to draw a step's place in the tree.
struct StepOutline {
  Id id;
  Id parent;
  StepKind kind;
};

/// Each field that is set narrows the search.
struct StepFilter {
  std::string text; ///< Words that all occur in the title, note, code, output or changes.
  std::string author;
  std::string source;
  bool errorsOnly = false;
  bool bookmarksOnly = false;

  bool isEmpty() const { return text.empty() && author.empty() && source.empty() && !errorsOnly && !bookmarksOnly; }
};

struct Recording {
  Id id = 0;
  std::int64_t startedMs = 0;
  Id head = 0;
  std::string paraview;
  std::int64_t steps = 0;
  bool live = false;
};

} // namespace pvmcp
