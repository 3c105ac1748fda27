#pragma once

#include "common/Text.h"
#include "common/platform/Platform.h"
#include "history/SnapshotStore.h"
#include "history/Step.h"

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
  std::function<void(StepId)> historyChanged;

  /// Ends the recording that this object began before, if any.
  RecordingId beginRecording(const std::string& paraview);
  void endRecording();
  /// Closes the recordings whose process died, marks their running steps as crashed, and gives the last
  /// step of the newest such recording that has a state to return to, or 0.
  StepId closeAbandonedRecordings();
  /// Newest first.
  std::vector<Recording> recordings();
  bool isLive(RecordingId recording) const;
  void nameRecording(RecordingId recording, const std::string& name);
  void noteDeletion(RecordingId recording, const Deletion& deletion);
  std::vector<Deletion> deletions(RecordingId recording);

  /// Stores a step with the state before it, gives it its id and, unless it is a move, makes it the head.
  void begin(Step& step, const Snapshot& before);
  /// Stores the effects and details that a running step has so far.
  void updatePayload(const Step& step);
  /// Stores the outcome with the state after it. The head goes where the step leaves it.
  void finish(Step& step, const Snapshot& after);

  void rename(StepId id, const std::string& title);
  void bookmark(StepId id, bool marked, const std::string& note);
  /// Without an id, it is known by its content.
  Hash savePicture(std::string_view image, Hash id = Hash::None);
  void setPicture(StepId id, Hash picture);
  std::string picture(Hash id);
  /// Of the scene on either side of a step, if one was taken. The camera may have moved since.
  Hash pictureBefore(const Step& step);
  Hash pictureAfter(const Step& step);

  std::optional<Step> find(StepId id);
  /// Throws std::invalid_argument if there is no such step.
  Step step(StepId id);
  /// The steps that lead to `head`, oldest first.
  std::vector<StepId> line(StepId head);
  StepId headOf(RecordingId recording);
  /// The snapshot after a step. The smstate strategy takes none, so the next step's starting snapshot is used.
  Hash snapshotAfter(const Step& step);
  /// The steps of a recording (0: of all), oldest first; with `only`, at most that one.
  std::vector<StepOutline> outline(RecordingId recording, const StepFilter& filter = {}, StepId only = StepId::None);
  /// The last step of each line that runs through a recording (0: through any).
  std::vector<StepId> tips(RecordingId recording);
  Strings authors(RecordingId recording);
  Strings touchedSources(RecordingId recording);

  SnapshotStore& snapshots() { return snapshots_; }
  Database& database() { return database_; }
  /// What is locked while a recording runs.
  std::filesystem::path lockFileOf(RecordingId recording) const;
  void announce(StepId id) const;

private:
  void moveHead(const Step& step);
  void markAsCrashed(StepId id);
  void lockRecording(RecordingId recording);

  std::filesystem::path folder_;
  Database database_;
  SnapshotStore snapshots_;
  RecordingId recording_ = RecordingId::None;
  std::optional<platform::ProcessLock> processLock_;
};

} // namespace pvmcp
