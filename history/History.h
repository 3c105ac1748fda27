#pragma once

#include "common/Platform.h"
#include "common/Text.h"
#include "history/StateStore.h"
#include "history/Step.h"

#include <functional>
#include <optional>

namespace pvmcp {

/// The recordings and steps of one history folder, which several processes may share.
/// Every call throws HistoryError when the database fails.
class History {
public:
  /// An empty folder gives a history in memory.
  explicit History(const std::filesystem::path& folder);

  /// Where the history of a home folder is: there, unless machines share it without seeing each other's locks.
  static std::filesystem::path folderIn(const std::filesystem::path& home);
  /// If the database has been deleted, writes it anew from the open file. Gives what to tell people then, else "".
  std::string rescueIfDeleted();

  /// Hears the id of each step that is added or altered, and 0 when many may have been.
  std::function<void(Id)> historyChanged;

  /// Ends the recording that this object began before, if any.
  Id beginRecording(const std::string& paraview);
  void endRecording();
  /// Closes the recordings whose process died, marks their running steps as crashed, and gives the last
  /// step of the newest such recording that has a state to return to, or 0.
  Id closeAbandonedRecordings();
  /// Newest first.
  std::vector<Recording> recordings();
  bool isLive(Id recording) const;

  /// Stores a step with the state before it, gives it its id and, unless it is a move, makes it the head.
  void begin(Step& step, const StatePtr& before);
  /// Stores the outcome with the state after it. A move that succeeded takes the head to `details["head"]`.
  void finish(Step& step, const StatePtr& after);

  void rename(Id id, const std::string& title);
  void bookmark(Id id, bool marked, const std::string& note);
  Hash savePicture(std::string_view image);
  void setPicture(Id id, Hash picture);
  std::string picture(Hash id);

  std::optional<Step> find(Id id);
  /// Throws std::invalid_argument if there is no such step.
  Step step(Id id);
  /// The steps that lead to `head`, oldest first.
  std::vector<Id> line(Id head);
  Id headOf(Id recording);
  /// The steps of a recording (0: of all), oldest first; with `only`, at most that one.
  std::vector<StepOutline> outline(Id recording, const StepFilter& filter = {}, Id only = 0);
  /// The last step of each line that runs through a recording (0: through any).
  std::vector<Id> tips(Id recording);
  Strings authors(Id recording);
  Strings touchedSources(Id recording);

  StateStore& states() { return states_; }
  Database& database() { return database_; }
  /// The life sign of a recording.
  std::filesystem::path signOf(Id recording) const;
  void announce(Id id) const;

private:
  void raiseLifeSign(Id recording);

  std::filesystem::path folder_;
  Database database_;
  StateStore states_;
  Id recording_ = 0;
  std::optional<platform::LifeSign> lifeSign_;
};

} // namespace pvmcp
