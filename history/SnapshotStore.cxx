#include "history/SnapshotStore.h"

#include "history/Compression.h"

namespace pvmcp {
namespace {

// Bounds the chain that a load follows.
constexpr std::int64_t kLongestChain = 256;

std::string encode(const std::map<ProxyKey, Hash>& entries) {
  std::string bytes;
  for (const auto& [key, hash] : entries)
    for (const std::int64_t word : {numberOf(key), numberOf(hash)})
      for (unsigned shift = 0; shift < 64; shift += 8)
        bytes += static_cast<char>(static_cast<std::uint64_t>(word) >> shift);
  return bytes;
}

std::map<ProxyKey, Hash> decode(const std::string& bytes) {
  const auto wordAt = [&](std::size_t at) {
    std::uint64_t word = 0;
    for (std::size_t i = 0; i < 8; ++i)
      word |= std::uint64_t{static_cast<unsigned char>(bytes[at + i])} << (8 * i);
    return static_cast<std::int64_t>(word);
  };
  std::map<ProxyKey, Hash> entries;
  for (std::size_t at = 0; at + 16 <= bytes.size(); at += 16)
    entries[ProxyKey{wordAt(at)}] = Hash{wordAt(at + 8)};
  return entries;
}

} // namespace

Hash SnapshotStore::save(const Snapshot& snapshot) {
  const ScenePtr& state = snapshot.records();
  if (!state)
    return Hash::None;
  const auto depthOf = [&](Hash id) { return database_.integer("SELECT depth FROM states WHERE id = ?", id); };
  if (depthOf(state->id()) == 0) {
    const std::int64_t latestDepth = latest_ ? depthOf(latest_->id()) : 0;
    const bool chained = latestDepth > 0 && latestDepth < kLongestChain;
    const Scene empty;
    const Scene& parent = chained ? *latest_ : empty;
    Entries entries;
    for (const ProxyKey key : differingKeys(parent, *state)) {
      const RecordPtr record = state->stored(key);
      entries[key] = record ? record->hash() : Hash::None;
      if (record)
        saveRecord(*record);
    }
    database_.run("INSERT INTO states VALUES(?, ?, ?, ?)", state->id(), parent.id(), chained ? latestDepth + 1 : 1,
                  Blob{encode(entries)});
  }
  latest_ = state;
  return state->id();
}

Snapshot SnapshotStore::load(Hash id) {
  if (id == Hash::None)
    return {};
  auto state = std::make_shared<Scene>();
  for (const auto& [key, hash] : entriesOf(id)) {
    const RecordPtr known = latest_ ? latest_->stored(key) : nullptr;
    state->setStored(key, known && known->hash() == hash ? known : loadRecord(hash));
  }
  if (state->id() != id)
    throw HistoryError("a stored state is damaged: its content does not match its id");
  return Snapshot::fromRecords(state);
}

SnapshotStore::Entries SnapshotStore::entriesOf(Hash id) {
  Entries entries;
  for (std::int64_t links = 0; id != Hash::None; ++links) {
    auto row = database_.query("SELECT parent, entries FROM states WHERE id = ?", id);
    if (!row.next() || links > kLongestChain)
      throw HistoryError("a stored state is missing from " + database_.path().string());
    id = row.id<Hash>(0);
    entries.merge(decode(row.text(1))); // Keeps the newer entry.
  }
  for (auto entry = entries.begin(); entry != entries.end();)
    entry = entry->second == Hash::None ? entries.erase(entry) : std::next(entry);
  return entries;
}

void SnapshotStore::saveRecord(const StoredRecord& record) {
  if (database_.integer("SELECT 1 FROM records WHERE id = ?", record.hash()) != 0)
    return;
  const auto base = database_.id<Hash>("SELECT id FROM records WHERE kind = ? AND base = 0", record.kind());
  database_.run("INSERT INTO records VALUES(?, ?, ?, ?)", record.hash(), base, record.kind(),
                Blob{pack(record.text(), base == Hash::None ? "" : loadRecord(base)->text())});
}

RecordPtr SnapshotStore::loadRecord(Hash id) {
  auto row = database_.query(
      "SELECT r.kind, r.data, b.data FROM records r LEFT JOIN records b ON b.id = r.base WHERE r.id = ?", id);
  if (!row.next())
    throw HistoryError("part of a stored state is missing from " + database_.path().string());
  const std::string base = row.text(2);
  return std::make_shared<const StoredRecord>(unpack(row.text(1), base.empty() ? "" : unpack(base)), row.id<Hash>(0));
}

void SnapshotStore::collectGarbage() {
  Database::Transaction transaction(database_);
  // A snapshot whose parent is about to be deleted is stored in full, and no longer as a difference.
  const std::string used = "(SELECT state_before FROM steps UNION SELECT state_after FROM steps)";
  for (const Hash id :
       database_.ids<Hash>("SELECT id FROM states WHERE parent != 0 AND id IN " + used + " AND parent NOT IN " + used))
    database_.run("UPDATE states SET parent = 0, entries = ? WHERE id = ?", Blob{encode(entriesOf(id))}, id);
  database_.run("DELETE FROM states WHERE id NOT IN " + used);

  std::set<Hash> live;
  for (auto rows = database_.query("SELECT entries FROM states"); rows.next();)
    for (const auto& [key, hash] : decode(rows.text(0)))
      live.insert(hash);

  std::vector<Hash> doomed;
  std::vector<RecordPtr> orphans;
  for (auto rows = database_.query("SELECT id, base FROM records"); rows.next();) {
    const bool isLive = live.count(rows.id<Hash>(0)) != 0;
    const bool isBaseDeleted = rows.integer(1) != 0 && live.count(rows.id<Hash>(1)) == 0;
    if (isLive && isBaseDeleted)
      orphans.push_back(loadRecord(rows.id<Hash>(0)));
    if (!isLive || isBaseDeleted)
      doomed.push_back(rows.id<Hash>(0));
  }
  for (const Hash id : doomed)
    database_.run("DELETE FROM records WHERE id = ?", id);
  for (const RecordPtr& record : orphans)
    saveRecord(*record);
  transaction.commit();
}

} // namespace pvmcp
