#pragma once

#include "bridge/session/Engine.h"
#include "bridge/session/Request.h"
#include "bridge/session/Settings.h"
#include "history/History.h"
#include "history/files/FileVersions.h"

#include <algorithm>
#include <chrono>
#include <deque>

namespace pvmcp {

struct Capture {
  Snapshot snapshot;
  std::string whyNot; ///< Where the strategy in force failed.
};

/// A place in the history: the end of a line, and the scene there.
struct Position {
  StepId head = StepId::None;
  Hash snapshot = Hash::None;
};

/// Something that can be undone.
struct Operation {
  StepId step = StepId::None;
  Position before;
  Position after;
  bool isRestoreWithFiles = false; ///< Those then go with it, asked for or not.
};

/// This ParaView's place in the history: its recording, its line, and what can be undone and redone.
class Timeline {
public:
  Timeline(History& history, Snapshotter& snapshotter, const Settings& settings);

  /// They hear each step that is on disk, and each that has ended.
  std::function<void(const Step&)> stepBegan;
  std::function<void(const Step&, const Caller&)> stepEnded;

  void startRecording();
  /// Text that must never reach the history.
  void keepSecret(const std::string& secret);
  /// The caller's steps belong to this request from now on. "" changes nothing.
  void noteRequest(const Caller& caller, const std::string& text);
  std::string requestOf(const Caller& caller) const;

  Capture capture();
  /// Makes a step of what was changed by hand since the last one, and gives the snapshot now.
  Capture catchUp();
  /// The same, but a move of the camera counts too. For when ParaView quits.
  void keepLastView();
  /// The same where it is cheap, for a command that needs no snapshot.
  void catchUpIfFollowing();
  Changes describe(const Patch& patch, PropertySet assignments = {}) const;
  /// Stores a thumbnail of the scene as it is now, for this step and for others that leave the same scene.
  Hash keepThumbnail(const std::string& image, Hash scene);
  /// What keeps the files that a step writes, within the settings' limits.
  FileVersions fileVersionsFor(StepId step) const;
  /// Whether changes by hand can be told now, at the cost of a native snapshot.
  bool isFollowingScene() const { return settings_.isStrategy(SnapshotStrategy::Native); }

  /// The step is on disk when this returns. It takes the id, place, author and time.
  void begin(Step& step, const Caller& caller, const Snapshot& before);
  /// Stores what a running step has done so far, for the case that ParaView ends before it does.
  void storeProgress(Step step);
  /// Takes the outcome; its status is `ok` unless set. If storing it fails, that is thrown, and tried again before
  /// the next step begins.
  void finish(Step& step, const Caller& caller, const Changes& changes, const Snapshot& after);
  void setLine(std::vector<StepId> line);
  /// After steps were deleted from the history.
  void reload();

  /// The last step that was not read-only.
  StepId lastChange() const { return lastChange_; }
  /// Whether any step has changed the scene since ParaView started.
  bool hasChangedScene() const { return hasChangedScene_; }
  RecordingId recording() const { return recording_; }
  StepId head() const { return line_.empty() ? StepId::None : line_.back(); }
  const std::vector<StepId>& line() const { return line_; }
  bool isOnLine(StepId id) const { return std::binary_search(line_.begin(), line_.end(), id); }
  std::vector<Operation>& undoable() { return undoable_; }
  std::vector<Operation>& redoable() { return redoable_; }

private:
  void addManualStep(const ScenePtr& scene, const Changes& changes);
  void stamp(Step& step, const Caller& caller);
  void conclude(Step& step, const Changes& changes) const;
  void redact(Step& step) const;
  /// Moves on to the scene that a step left.
  void advance(const Step& step, const Snapshot& after);
  void storeUnsaved();
  void publish(const Step& step, const Caller& caller);

  History& history_;
  Snapshotter& snapshotter_;
  const Settings& settings_;
  RecordingId recording_ = RecordingId::None;
  StepId lastChange_ = StepId::None;
  std::vector<StepId> line_;
  ScenePtr scene_; ///< After the last step.
  std::deque<std::pair<Step, Snapshot>> unsaved_;
  std::vector<Operation> undoable_;
  std::vector<Operation> redoable_;
  std::chrono::steady_clock::time_point stepBegan_;
  Strings secrets_;
  std::map<std::string, std::pair<RequestKey, std::string>> requests_; ///< By the caller's id.
  RequestKey lastRequest_ = RequestKey::None;
  bool hasChangedScene_ = false;
  std::deque<std::pair<Hash, Hash>> thumbnails_; ///< Of the latest scenes.
};

} // namespace pvmcp
