#pragma once

#include "common/Hash.h"
#include "common/JsonFields.h"
#include "history/Finding.h"
#include "history/StepId.h"
#include "scene/Change.h"
#include "scene/Vocabulary.h"

/// What a step holds beyond its columns. The names are those of the stored JSON, and of the wire.
namespace pvmcp {

/// From VTK.
struct Message {
  std::string level; ///< error or warning.
  std::string text;
  int count = 1;

  /// "error: no such file (×3)".
  std::string inWords() const { return level + ": " + text + (count > 1 ? fmt::format(" (×{})", count) : ""); }

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("level", self.level, kAlways);
    visit("text", self.text, kAlways);
    visit("count", self.count, kAlways);
  }
};
using Messages = std::vector<Message>;

struct WrittenFile {
  std::string path;
  std::string action; ///< "created", "overwritten" and so on.
  bool isKept = true; ///< Whether what it held before is.

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("path", self.path, kAlways);
    visit("action", self.action, kAlways);
    visit("kept", self.isKept, kAlways);
  }
};
using WrittenFiles = std::vector<WrittenFile>;

/// One that could not be kept or put back.
struct SkippedFile {
  std::string path;
  std::string reason;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("path", self.path, kAlways);
    visit("reason", self.reason, kAlways);
  }
};
using SkippedFiles = std::vector<SkippedFile>;

struct Plugin {
  std::string name;
  std::string path;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("name", self.name, kAlways);
    visit("path", self.path, kAlways);
  }
};

/// What any step did.
struct StepEffects {
  Changes changes;
  Messages messages;
  WrittenFiles files;
  /// These three are of a restore or a rollback.
  std::optional<bool> isExact;
  Strings notRestored;
  SkippedFiles filesSkipped;
  Strings filesTakenBack; ///< By a trial or a rollback: "removed /out/a.png".
  std::string request;    ///< What the user asked for.
  RequestKey requestKey = RequestKey::None;
  bool isImported = false; ///< From a bundle, so that what its scenes would run is someone else's code.

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("changes", self.changes);
    visit("messages", self.messages);
    visit("files", self.files);
    visit("exact", self.isExact);
    visit("not_restored", self.notRestored);
    visit("files_skipped", self.filesSkipped);
    visit("files_taken_back", self.filesTakenBack);
    visit("imported", self.isImported);
    visit("request", self.request);
    visit("request_key", self.requestKey);
  }
};

/// A call of SaveScreenshot or SaveAnimation.
struct SavedFigure {
  std::string function;
  std::string path;
  std::string target;    ///< The name of a view or a layout.
  std::vector<int> size; ///< That it had.
  JsonValue options = JsonValue::object();
  bool isOfFinalScene = false;          ///< The step changed nothing afterwards.
  std::map<std::string, Hash> contents; ///< Of each file that it wrote.

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("function", self.function);
    visit("path", self.path);
    visit("target", self.target);
    visit("size", self.size);
    visit("options", self.options, kAlways);
    visit("of_final_scene", self.isOfFinalScene);
    visit("contents", self.contents);
  }
};

/// A step that was taken back as soon as it had run. It stays beside the line.
struct Trial {
  std::string label;      ///< "level = 150", for one of several variants.
  std::int64_t group = 0; ///< The same for the variants of one request.

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("label", self.label);
    visit("group", self.group);
  }
};

/// Code, a change by hand, a checkpoint, a revert or an export.
struct EditDetails {
  JsonValue arguments;
  std::string whyNoSnapshot;
  std::string traceback;
  std::string value;
  Strings hints;
  Strings variables;               ///< Those that the code bound or deleted.
  Strings untracked;               ///< What it did that may have written files unseen: "ran rm -r out".
  Strings hosts;                   ///< That it contacted: "example.org:443".
  std::optional<Strings> findings; ///< All that held after it, if it changed them or saved a picture.
  Findings findingDetails;         ///< The same as data.
  bool isRolledBack = false;
  bool isDeclined = false; ///< The analyst did not let it run. It stays beside the line.
  std::optional<Trial> trial;
  std::vector<StepId> needs; ///< The steps whose variables and imports its code mentions.
  std::string folder;        ///< The working directory in which it began.
  std::vector<SavedFigure> figures;
  PropertySet reassigned;       ///< What its code set to the value that it already had. No patch shows that.
  std::vector<StepId> reverted; ///< By a revert.
  /// For a step that began with an empty scene: Python that makes that scene.
  std::optional<std::string> taskStart;
  JsonValue opened;        ///< The parameters of an `open_data` of the first release, whose code fits one file alone.
  std::string deliveredTo; ///< For a note: the first agent that got it.

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("arguments", self.arguments);
    visit("no_snapshot", self.whyNoSnapshot);
    visit("traceback", self.traceback);
    visit("value", self.value);
    visit("hints", self.hints);
    visit("variables", self.variables);
    visit("untracked", self.untracked);
    visit("hosts", self.hosts);
    visit("findings", self.findings);
    visit("finding_details", self.findingDetails);
    visit("rolled_back", self.isRolledBack);
    visit("declined", self.isDeclined);
    visit("trial", self.trial);
    visit("needs", self.needs);
    visit("folder", self.folder);
    visit("figures", self.figures);
    visit("reassigned", self.reassigned);
    visit("reverted", self.reverted);
    visit("task_start", self.taskStart);
    visit("opened", self.opened);
    visit("delivered_to", self.deliveredTo);
  }
};

/// A read-only command.
struct QueryDetails {
  JsonValue params;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("params", self.params);
  }
};

/// A restore, undo or redo. It moves the head, and is itself on no line.
struct MoveDetails {
  StepId head = StepId::None;    ///< That it aimed for; see Step::headAfter.
  StepId subject = StepId::None; ///< The step that is undone, redone or restored to.
  std::optional<Strings> droppedVariables;
  Strings reboundVariables;
  bool isFromEarlierRun = false; ///< Then Python has none of its variables. This is not stored.
  /// Why it was refused.
  Strings mismatches;
  Strings missingFiles;
  std::vector<Plugin> missingPlugins;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("head", self.head, kAlways);
    visit("step", self.subject, kAlways);
    visit("dropped_variables", self.droppedVariables);
    visit("rebound_variables", self.reboundVariables, kAlways);
    visit("mismatches", self.mismatches);
    visit("missing_files", self.missingFiles);
    visit("missing_plugins", self.missingPlugins);
  }
};

} // namespace pvmcp
