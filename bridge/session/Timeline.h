#pragma once

#include "bridge/session/Engine.h"
#include "bridge/session/Request.h"
#include "bridge/session/Settings.h"
#include "history/History.h"
#include "history/files/FileVersions.h"

#include <chrono>
#include <deque>

namespace pvmcp {

struct Capture {
  Snapshot snapshot;
  std::string error; ///< Why there is no snapshot, if taking one failed.
};

/// A place in the history: a step, and the scene that it left.
struct Position {
  StepId head = StepId::None;
  Hash snapshot = Hash::None;
};

/// One entry of the undo stack or the redo stack.
struct UndoEntry {
  StepId step = StepId::None;
  Position before;
  Position after;
  bool isRestoreWithFiles = false; ///< Undoing it then puts the files back too, even if that is not asked for.
};

/// This ParaView's place in the history. Steps form a tree, in which each step's parent is the step that it followed.
/// The "line" is the path through that tree that led to the present scene, and the "head" is its last step. A restore
/// moves the head, and the steps that leave the line stay in the history as a branch. Queries, trials and restores
/// are recorded too, but never join the line.
class Timeline {
public:
  Timeline(History& history, Snapshotter& snapshotter, const Settings& settings);

  /// Called once a step is on disk, before it runs.
  std::function<void(const Step&)> stepBegan;
  std::function<void(const Step&, const Caller&)> stepEnded;

  /// Starts an empty line in a new recording.
  void startRecording();
  /// From now on, this text is replaced by "[token]" in all that is recorded.
  void addSecretToRedact(const std::string& secret);
  /// The caller's steps are grouped under this request of the user's from now on. "" changes nothing.
  void noteRequest(const Caller& caller, const std::string& text);
  std::string requestOf(const Caller& caller) const;

  Capture capture();
  /// Makes a step of what was changed by hand since the last one, and gives the snapshot now.
  Capture recordManualEdits();
  /// Whether the analyst has added a filter and not yet applied it. Both are one step, so an idle moment records none.
  bool awaitsApply();
  /// For when ParaView quits. It also records a camera move, which otherwise is no step.
  void recordFinalScene();
  /// For a command that needs no snapshot. It does nothing unless snapshots are native, which makes them cheap.
  void recordManualEditsIfCheap();
  Changes describe(const Patch& patch, PropertySet assignments = {}) const;
  /// Stores a thumbnail of the scene as it is now, for this step and for others that leave the same scene.
  Hash keepThumbnail(const std::string& image, Hash scene);
  /// The store for the old and new contents of the files that a step writes, with the settings' limits.
  FileVersions fileVersionsFor(StepId step) const;
  /// Edits by hand are found by comparing native snapshots, so other strategies cannot see them.
  bool canSeeManualEdits() const { return settings_.isStrategy(SnapshotStrategy::Native); }

  /// Fills in the step's id, parent, author and time. It is on disk when this returns.
  void begin(Step& step, const Caller& caller, const Snapshot& before);
  /// Stores what a running step has done so far, for the case that ParaView ends before it does.
  void storeProgress(Step step);
  /// Stores the outcome. A status that is still `running` becomes `ok` or `error`. If the database fails, this throws,
  /// and the step is stored before the next one begins.
  void finish(Step& step, const Caller& caller, const Changes& changes, const Snapshot& after);
  void setLine(std::vector<StepId> line);
  /// Reads the line again after steps were deleted from the history, and drops their undo entries.
  void reload();

  /// The last step that was not read-only.
  StepId lastChange() const { return lastChange_; }
  /// Whether any step has changed the scene since ParaView started.
  bool hasChangedScene() const { return hasChangedScene_; }
  RecordingId recording() const { return recording_; }
  StepId head() const { return line_.empty() ? StepId::None : line_.back(); }
  const std::vector<StepId>& line() const { return line_; }
  bool isOnLine(StepId id) const { return std::binary_search(line_.begin(), line_.end(), id); }
  std::vector<UndoEntry>& undoable() { return undoable_; }
  std::vector<UndoEntry>& redoable() { return redoable_; }

private:
  void addManualStep(const ScenePtr& scene, const Changes& changes);
  void fillInStart(Step& step, const Caller& caller);
  void fillInOutcome(Step& step, const Changes& changes) const;
  void redact(Step& step) const;
  /// Takes the scene that a step left as the one against which edits by hand are found.
  void rememberScene(const Step& step, const Snapshot& after);
  void storeUnsaved();
  void announceEnd(const Step& step, const Caller& caller);

  History& history_;
  Snapshotter& snapshotter_;
  const Settings& settings_;
  RecordingId recording_ = RecordingId::None;
  StepId lastChange_ = StepId::None;
  std::vector<StepId> line_;
  ScenePtr scene_;                                ///< After the last step.
  std::deque<std::pair<Step, Snapshot>> unsaved_; ///< Finished steps that the database has not taken yet.
  std::vector<UndoEntry> undoable_;
  std::vector<UndoEntry> redoable_;
  std::chrono::steady_clock::time_point stepBegan_;
  Strings secrets_;
  std::map<std::string, std::pair<RequestKey, std::string>> requests_; ///< By the caller's id.
  RequestKey lastRequest_ = RequestKey::None;
  bool hasChangedScene_ = false;
  std::deque<std::pair<Hash, Hash>> thumbnails_; ///< The latest scenes, each with its thumbnail.
};

/// Records one step from start to end. The constructor stores the step. If it is never committed, it is stored as
/// failed with the scene that it left, so that its edits are not mistaken for manual edits.
class StepTransaction {
public:
  /// `step` has what else is known beforehand. Throws HistoryError if the step cannot be put on disk.
  StepTransaction(Timeline& timeline, const Request& request, std::string title, Snapshot before, Step step = {});
  ~StepTransaction();
  StepTransaction(const StepTransaction&) = delete;
  StepTransaction& operator=(const StepTransaction&) = delete;

  Step& step() { return step_; }
  /// The native scene now, and what has changed since the step began. Nothing where there are no native snapshots.
  std::pair<Snapshot, Changes> outcome(const PropertySet& assignments = {});

  /// Each ends the step, and gives why it could not be stored yet, or "".
  std::string commit(const Snapshot& after, const Changes& changes);
  std::string abandon(const std::string& error);

private:
  Timeline& timeline_;
  Step step_;
  Caller caller_;
  Snapshot before_;
  bool isOpen_ = true;
};

} // namespace pvmcp
