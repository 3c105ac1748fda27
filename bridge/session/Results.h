#pragma once

#include "common/JsonFields.h"
#include "history/HistoryEntry.h"
#include "history/results/ResultList.h"

/// The results that several commands give, or that the MCP server and the panel read. Each declares its fields once.
/// Its JSON and its row in docs/protocol.md come from that.
namespace pvmcp {

/// What `post.open` has made.
struct OpenedSource {
  JsonValue source; ///< As `inspect_pipeline` has it, with what the file says beyond that.
  std::string reader;
  Strings otherReaders;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("source", self.source);
    visit("reader", self.reader);
    visit("other_readers", self.otherReaders, kAlways);
  }
};

struct Done {
  bool ok = true;
  StepId step = StepId::None; ///< If the command made one.

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("ok", self.ok, kAlways);
    visit("entry_id", self.step);
  }
};

/// What the Dispatcher may add to any result.
struct Extras {
  StepId step = StepId::None;
  Strings hints;
  Strings notices;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("entry_id", self.step);
    visit("hints", self.hints);
    visit("notices", self.notices);
  }
};

struct EncodedImage {
  std::string format; ///< png or jpeg.
  std::string base64;
  int width = 0;
  int height = 0;
  std::string view;
  std::optional<std::array<int, 2>> viewSize;
  std::string path;       ///< Of the file that it is a copy of.
  std::size_t frames = 0; ///< For a sheet of them.

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("format", self.format);
    visit("image_data", self.base64);
    visit("width", self.width);
    visit("height", self.height);
    visit("view", self.view);
    visit("view_size", self.viewSize);
    visit("path", self.path);
    visit("frames", self.frames);
  }
};

struct ScreenshotResult {
  EncodedImage image;
  Strings hints;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit(kInline, self.image);
    visit("hints", self.hints, kAlways);
  }
};

/// What the results of all commands that may change the scene have.
struct EditResult {
  bool ok = false;
  std::string error;
  StepId step = StepId::None; ///< None if it was refused before it began.
  StepEffects effects;
  Strings hints;
  Findings findings; ///< Those among the hints, as data.
  Strings notices;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("ok", self.ok, kAlways);
    visit("error", self.error, kOrNull);
    visit("entry_id", self.step);
    visit(kInline, self.effects);
    visit("changes", self.effects.changes, kAlways);
    visit("hints", self.hints, kAlways);
    visit("finding_details", self.findings);
    visit("notices", self.notices, kAlways);
  }
};

/// Of code that ran as a step.
struct StepResult : EditResult {
  StepStatus status = StepStatus::Ok;
  std::string out;
  std::string err;
  std::string traceback;
  std::string value;
  OutsideEffects outsideEffects;
  bool hasSnapshot = false;
  bool isRolledBack = false;
  std::optional<bool> isKept; ///< False for a trial.
  std::vector<EncodedImage> images;
  std::optional<EncodedImage> screenshot;
  ListedResults results;
  std::string answer; ///< As plain text, with its numbers.
  std::vector<OpenedSource> opened;
  std::optional<Strings> otherChanges; ///< Those that the code did not assign itself.

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    EditResult::fields(self, visit);
    visit("other_changes", self.otherChanges);
    visit("results", self.results, kAlways);
    visit("answer", self.answer);
    visit("opened", self.opened);
    visit("messages", self.effects.messages, kAlways);
    visit("status", self.status);
    visit("stdout", self.out, kAlways);
    visit("stderr", self.err, kAlways);
    visit("traceback", self.traceback, kOrNull);
    visit("value", self.value, kOrNull);
    visit("effects", self.outsideEffects, kAlways);
    visit("has_snapshot", self.hasSnapshot, kAlways);
    visit("rolled_back", self.isRolledBack);
    visit("kept", self.isKept);
    visit("images", self.images);
    visit("screenshot", self.screenshot);
  }
};

struct OpenResult : StepResult {
  std::string code;
  OpenedSource only;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    StepResult::fields(self, visit);
    visit("code", self.code);
    visit(kInline, self.only);
  }
};

/// Of a restore, an undo, a redo, a revert or an apply.
struct MoveResult : EditResult {
  struct Conflict {
    std::string subject;
    std::string property;
    StepId step = StepId::None; ///< The later one that is in the way.
    std::string text;

    template <typename Self, typename Visit>
    static void fields(Self& self, Visit visit) {
      visit("subject", self.subject, kAlways);
      visit("property", self.property, kAlways);
      visit("entry_id", self.step, kOrNull);
      visit("text", self.text, kAlways);
    }
  };

  std::string title;
  std::optional<MoveDetails> move;
  Strings importedCode; ///< What the scene would run, if that is why it was refused.
  bool isDryRun = false;
  std::optional<std::vector<Conflict>> conflicts;

  static MoveResult refusal(std::string error) { return {{false, std::move(error)}}; }

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    EditResult::fields(self, visit);
    visit("title", self.title);
    visit(kInline, self.move);
    visit("code", self.importedCode);
    visit("dry_run", self.isDryRun);
    visit("conflicts", self.conflicts);
  }
};

struct VariantsResult {
  struct Variant {
    JsonValue value;
    StepResult result;

    template <typename Self, typename Visit>
    static void fields(Self& self, Visit visit) {
      visit("value", self.value, kAlways);
      visit("entry_id", self.result.step);
      visit("ok", self.result.ok, kAlways);
      visit("error", self.result.error, kOrNull);
      visit("hints", self.result.hints, kAlways);
      visit("stdout", self.result.out);
      visit("messages", self.result.effects.messages);
      visit("files_taken_back", self.result.effects.filesTakenBack);
    }
  };

  std::vector<Variant> variants;
  std::optional<EncodedImage> sheet;
  bool isExact = true;
  Strings notRestored;
  Strings hints;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("variants", self.variants, kAlways);
    visit("screenshot", self.sheet);
    visit("exact", self.isExact, kAlways);
    visit("not_restored", self.notRestored);
    visit("hints", self.hints);
  }
};

struct ResultListing {
  ListedResults results;
  StepId step = StepId::None; ///< Of a refresh that recomputed something.
  Strings hints;
  std::string importedCode; ///< What a refresh would have run, if that is why it was refused.

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("results", self.results, kAlways);
    visit("entry_id", self.step);
    visit("hints", self.hints);
    visit("code", self.importedCode);
  }
};

struct HistoryResult {
  std::vector<HistoryEntry> entries; ///< Oldest first.
  std::size_t total = 0;
  bool hasMore = false;
  StepId head = StepId::None;
  RecordingId recording = RecordingId::None;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("history", self.entries, kAlways);
    visit("total", self.total, kAlways);
    visit("more", self.hasMore, kAlways);
    visit("head", self.head, kAlways);
    visit("recording", self.recording, kAlways);
  }
};

struct BranchesResult {
  struct Branch {
    StepId last = StepId::None;
    std::string title;
    RecordingId recording = RecordingId::None;
    std::size_t steps = 0;
    StepId forksAfter = StepId::None;

    template <typename Self, typename Visit>
    static void fields(Self& self, Visit visit) {
      visit("entry_id", self.last);
      visit("title", self.title);
      visit("recording", self.recording);
      visit("steps", self.steps);
      visit("forks_after", self.forksAfter, kAlways);
    }
  };

  std::vector<Branch> branches;
  StepId head = StepId::None;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("branches", self.branches, kAlways);
    visit("head", self.head, kAlways);
  }
};

struct ComparisonResult {
  Changes changes;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("changes", self.changes, kAlways);
  }
};

struct SearchResult {
  struct Match {
    std::string name;
    std::string kind;
    std::string summary;
    std::string details;
    std::string code; ///< Of an example.
    /// These four are of a recipe.
    std::optional<JsonValue> parameters;
    std::optional<std::int64_t> runs;
    std::optional<std::int64_t> successes;
    std::optional<bool> isVerified;

    template <typename Self, typename Visit>
    static void fields(Self& self, Visit visit) {
      visit("name", self.name, kAlways);
      visit("kind", self.kind);
      visit("summary", self.summary, kAlways);
      visit("details", self.details);
      visit("code", self.code);
      visit("parameters", self.parameters);
      visit("runs", self.runs);
      visit("successes", self.successes);
      visit("verified", self.isVerified);
    }
  };

  std::vector<Match> matches;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("results", self.matches, kAlways);
  }
};

} // namespace pvmcp
