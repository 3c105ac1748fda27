#pragma once

#include "history/Database.h"
#include "history/State.h"

namespace pvmcp {

/// Keeps states by content. A state is stored as its difference from the one before, and a record as its
/// difference from the first of its kind, so a small edit takes little room however large the scene is.
class StateStore {
public:
  explicit StateStore(Database& database) : database_(database) {}

  /// Gives the state's id, or 0 for null. Call it in the transaction that refers to the id.
  Hash save(const StatePtr& state);
  /// Gives null for 0. Throws HistoryError if the state is missing or does not match its id.
  StatePtr load(Hash id);
  /// Deletes the states that no step refers to, and the records that no state has.
  void collectGarbage();

private:
  using Entries = std::map<Key, Hash>;

  Entries entriesOf(Hash id);
  void saveRecord(const Record& record);
  RecordPtr loadRecord(Hash id);

  Database& database_;
  StatePtr latest_;
};

} // namespace pvmcp
