#pragma once

#include "bridge/Engine.h"
#include "bridge/Request.h"
#include "bridge/Settings.h"
#include "history/History.h"

#include <chrono>
#include <deque>

namespace pvmcp {

struct Snapshot {
  StatePtr state;
  std::string whyNot; ///< Where the strategy in force failed.
};

/// A place in the history: the end of a line, and the scene there.
struct Position {
  Id head = 0;
  Hash state = 0;
};

/// Something that can be undone.
struct Operation {
  Id step = 0;
  Position before;
  Position after;
  bool isRestoreWithFiles = false; ///< Those then go with it, asked for or not.
};

/// This ParaView's place in the history: its recording, its line, and what can be undone and redone.
class Timeline {
public:
  Timeline(History& history, Engine& engine, const Settings& settings);

  /// Hears each step that has ended.
  std::function<void(const Step&, const Caller&)> stepEnded;

  void startRecording();
  /// Text that must never reach the history.
  void keepSecret(const std::string& secret);

  Snapshot snapshot();
  /// Makes a step of what was changed by hand since the last one, and gives the state now.
  Snapshot catchUp();
  /// Whether changes by hand can be told now, at the cost of a native snapshot.
  bool isFollowingScene() const { return settings_.isStrategy("native"); }

  /// The step is on disk when this returns. It takes the id, place, author and time.
  void begin(Step& step, const Caller& caller, const StatePtr& before);
  /// Takes the outcome; its status is `ok` unless set. If storing it fails, that is thrown, and tried again before
  /// the next step begins.
  void finish(Step& step, const Caller& caller, const Changes& changes, const StatePtr& after);
  void setLine(std::vector<Id> line);
  /// After steps were deleted from the history.
  void reload();

  /// The last step that was not read-only.
  Id lastChange() const { return lastChange_; }
  Id recording() const { return recording_; }
  Id head() const { return line_.empty() ? 0 : line_.back(); }
  const std::vector<Id>& line() const { return line_; }
  std::vector<Operation>& undoable() { return undoable_; }
  std::vector<Operation>& redoable() { return redoable_; }

private:
  void stamp(Step& step, const Caller& caller);
  void conclude(Step& step, const Changes& changes) const;
  void redact(Step& step) const;
  /// Moves on to the scene that a step left.
  void advance(const Step& step, const StatePtr& after);
  void storeUnsaved();
  void publish(const Step& step, const Caller& caller);

  History& history_;
  Engine& engine_;
  const Settings& settings_;
  Id recording_ = 0;
  Id lastChange_ = 0;
  std::vector<Id> line_;
  StatePtr state_; ///< The native state after the last step.
  std::deque<std::pair<Step, StatePtr>> unsaved_;
  std::vector<Operation> undoable_;
  std::vector<Operation> redoable_;
  std::chrono::steady_clock::time_point stepBegan_;
  Strings secrets_;
};

} // namespace pvmcp
