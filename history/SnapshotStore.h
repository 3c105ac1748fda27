#pragma once

#include "history/Database.h"
#include "scene/Snapshot.h"

namespace pvmcp {

/// Keeps snapshots by content. Each is stored as its difference from the one before, and a record as its
/// difference from the first of its kind, so a small edit takes little room however large the scene is.
class SnapshotStore {
public:
  explicit SnapshotStore(Database& database) : database_(database) {}

  /// Gives the snapshot's id. Call it in the transaction that refers to the id.
  Hash save(const Snapshot& snapshot);
  /// Throws HistoryError if the snapshot is missing or does not match its id.
  Snapshot load(Hash id);
  /// Deletes the states that no step refers to, and the records that no state has.
  void collectGarbage();

private:
  using Entries = std::map<ProxyKey, Hash>;

  Entries entriesOf(Hash id);
  void saveRecord(const StoredRecord& record);
  RecordPtr loadRecord(Hash id);

  Database& database_;
  ScenePtr latest_;
};

} // namespace pvmcp
