#include "history/History.h"

#include "common/Files.h"
#include "history/OutsideEffects.h"
#include "history/Schema.h"

namespace pvmcp {
namespace {

constexpr const char* kDatabaseName = "history.db";

fs::path createdDatabase(const fs::path& folder) {
  if (folder.empty())
    return {};
  try {
    platform::makePrivateFolder(folder / "live");
    platform::makePrivateFile(folder / kDatabaseName);
  } catch (const std::system_error& error) {
    throw HistoryError(error.what());
  }
  return folder / kDatabaseName;
}

platform::Sharing sharingOfHome(const fs::path& folder) {
  const std::string said = environment("PARAVIEW_MCP_SHARED_HOME");
  const std::map<std::string, platform::Sharing> choices{{"no", platform::Sharing::ThisMachine},
                                                         {"yes", platform::Sharing::Network},
                                                         {"without-locks", platform::Sharing::NetworkWithoutLocks}};
  if (!said.empty() && choices.count(said) == 0)
    throw HistoryError("PARAVIEW_MCP_SHARED_HOME is '" + said + "'; it must be yes, no or without-locks");
  return said.empty() ? platform::sharingOf(folder) : choices.at(said);
}

/// What a search finds a step by, besides its own texts.
std::string searchTextOf(const Step& step, const OutsideEffects& effects) {
  Strings lines = textsOf(step.effects.changes);
  for (const OutsideEffect& effect : effects)
    lines.push_back(wordFor(effect.kind) + ": " + effect.text);
  for (const WrittenFile& file : step.effects.files)
    lines.push_back(file.action + " " + fs::path(file.path).filename().string());
  for (const NamedResult& result : step.results.named)
    lines.push_back(shortened(inWords(result), 200));
  if (!step.effects.request.empty())
    lines.push_back(step.effects.request);
  return join(lines, "\n");
}

} // namespace

History::History(const std::filesystem::path& folder)
    : folder_(folder), database_(createdDatabase(folder)), snapshots_(database_) {
  prepareSchema(database_, !folder.empty() && sharingOfHome(folder) == platform::Sharing::Network);
}

fs::path History::folderIn(const fs::path& home) {
  if (sharingOfHome(home) != platform::Sharing::NetworkWithoutLocks)
    return home;
  // The first machine to use a shared folder keeps its existing history. Making a folder is atomic even without locks.
  const std::string machine = platform::hostName();
  try {
    platform::makePrivateFolder(home);
    if (fs::create_directory(home / "owner", home))
      platform::makePrivateFile(home / "owner" / machine);
  } catch (const std::system_error& error) {
    throw HistoryError(error.what());
  }
  return fs::exists(home / "owner" / machine) ? home : home / "machines" / machine;
}

std::string History::rescueIfDeleted() {
  if (!database_.isDeleted())
    return "";
  const std::string lost = database_.path().string();
  if (fs::exists(folder_ / kDatabaseName)) // Another ParaView has begun a new history there.
    folder_ /= "rescued-" + platform::randomHex(4);
  else
    for (const char* remnant : {"-wal", "-shm", "-journal"})
      fs::remove(lost + remnant);
  database_.continueIn(createdDatabase(folder_));
  lockRecording(recording_);
  return lost + " was deleted while in use. Nothing is lost: it has been written again, as " +
         database_.path().string() + ".";
}

void History::lockRecording(RecordingId recording) {
  try {
    if (!folder_.empty())
      processLock_.emplace(lockFileOf(recording));
  } catch (const std::system_error& error) {
    throw HistoryError(error.what());
  }
}

std::filesystem::path History::lockFileOf(RecordingId recording) const {
  return folder_ / "live" / fmt::to_string(recording);
}

bool History::isLive(RecordingId recording) const {
  return recording == recording_ || (!folder_.empty() && platform::ProcessLock::isHeld(lockFileOf(recording)));
}

void History::announce(StepId id) const {
  if (historyChanged)
    historyChanged(id);
}

RecordingId History::beginRecording(const std::string& paraview) {
  // The lock is taken before the commit, or another ParaView could take the recording for abandoned.
  Database::Transaction transaction(database_);
  database_.run("INSERT INTO recordings(started, paraview) VALUES(?, ?)", nowMs(), paraview);
  const RecordingId id{database_.lastInsertedId()};
  endRecording();
  lockRecording(id);
  transaction.commit();
  return recording_ = id;
}

void History::endRecording() {
  database_.run("UPDATE recordings SET ended = ? WHERE id = ?", nowMs(), recording_);
  database_.run("DELETE FROM recordings WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM steps WHERE recording = ?1)",
                recording_);
  processLock_.reset();
  recording_ = RecordingId::None;
}

StepId History::closeAbandonedRecordings() {
  Database::Transaction transaction(database_);
  StepId lastStep = StepId::None;
  for (const RecordingId id : database_.ids<RecordingId>("SELECT id FROM recordings WHERE ended = 0 ORDER BY id")) {
    if (isLive(id))
      continue;
    for (const StepId step :
         database_.ids<StepId>("SELECT id FROM steps WHERE recording = ? AND status = 'running'", id))
      markAsCrashed(step);
    database_.run("UPDATE recordings SET ended = max(started, ifnull((SELECT max(started) FROM steps "
                  "WHERE recording = ?1), 0)) WHERE id = ?1",
                  id);
    lastStep = std::max(
        lastStep, database_.id<StepId>("SELECT max(id) FROM steps WHERE recording = ? AND state_before != 0", id));
    std::error_code alreadyGone;
    std::filesystem::remove(lockFileOf(id), alreadyGone);
  }
  transaction.commit();
  return lastStep;
}

void History::markAsCrashed(StepId id) {
  Step crashed = step(id);
  crashed.status = StepStatus::Crashed;
  crashed.error = "ParaView ended while this step ran";
  for (auto rows = database_.query("SELECT path FROM files WHERE step = ?", id); rows.next();)
    crashed.effects.files.push_back({rows.text(0), "began to change"});
  finish(crashed, {});
}

void History::nameRecording(RecordingId recording, const std::string& name) {
  if (database_.integer("SELECT count(*) FROM recordings WHERE id = ?", recording) == 0)
    throw std::invalid_argument(fmt::format("there is no recording {}", recording));
  database_.run("UPDATE recordings SET name = ? WHERE id = ?", name, recording);
  announce(StepId::None);
}

void History::noteDeletion(RecordingId recording, const Deletion& deletion) {
  database_.run("INSERT INTO deletions VALUES(?, ?, ?, ?)", recording, deletion.first, deletion.count, deletion.timeMs);
}

std::vector<Deletion> History::deletions(RecordingId recording) {
  std::vector<Deletion> found;
  for (auto rows =
           database_.query("SELECT first, count, time FROM deletions WHERE recording = ? ORDER BY first", recording);
       rows.next();)
    found.push_back({rows.id<StepId>(0), rows.integer(1), rows.integer(2)});
  return found;
}

std::vector<Recording> History::recordings() {
  std::vector<Recording> found;
  auto rows = database_.query("SELECT id, started, head, paraview, (SELECT count(*) FROM steps WHERE recording = r.id),"
                              " ended, name FROM recordings r ORDER BY id DESC");
  while (rows.next()) {
    Recording& recording = found.emplace_back();
    recording.id = rows.id<RecordingId>(0);
    recording.startedMs = rows.integer(1);
    recording.head = rows.id<StepId>(2);
    recording.paraview = rows.text(3);
    recording.steps = rows.integer(4);
    recording.live = rows.integer(5) == 0 && isLive(recording.id);
    recording.name = rows.text(6);
  }
  return found;
}

void History::begin(Step& step, const Snapshot& before) {
  Database::Transaction transaction(database_);
  step.before = snapshots_.save(before);
  database_.run("INSERT INTO steps(recording, parent, kind, command, author, started, state_before, status, title,"
                " code, details, request) VALUES(?, ?, ?, ?, ?, ?, ?, 'running', ?, ?, ?, ?)",
                step.recording, step.parent, step.kind(), step.command, step.author, step.startedMs, step.before,
                step.title, step.code, dump(payloadOf(step)), step.effects.requestKey);
  const StepId id{database_.lastInsertedId()};
  step.id = id;
  moveHead(step);
  transaction.commit();
  announce(id);
}

void History::updatePayload(const Step& step) {
  database_.run("UPDATE steps SET details = ? WHERE id = ?", dump(payloadOf(step)), step.id);
}

void History::finish(Step& step, const Snapshot& after) {
  Database::Transaction transaction(database_);
  step.after = snapshots_.save(after);
  const OutsideEffects effects = outsideEffectsOf(step);
  database_.run("UPDATE steps SET state_after = ?, status = ?, duration = ?, warned = ?, picture = ?, bookmarked = ?,"
                " title = ?, touched = ?, changes = ?, error = ?, stdout = ?, stderr = ?, details = ?, effects = ?,"
                " code = ? WHERE id = ?",
                step.after, wordFor(step.status), step.durationMs, int{step.warned}, step.picture, int{step.bookmarked},
                step.title, join(step.touched, "\n"), searchTextOf(step, effects), step.error, step.out, step.err,
                dump(payloadOf(step)), std::int64_t{marksOf(step)}, step.code, step.id);
  if (step.kind() == StepKind::Move)
    moveHead(step);
  transaction.commit();
  announce(step.id);
}

void History::moveHead(const Step& step) {
  database_.run("UPDATE recordings SET head = ? WHERE id = ?", step.headAfter(), step.recording);
}

void History::rename(StepId id, const std::string& title) {
  database_.run("UPDATE steps SET title = ? WHERE id = ?", title, step(id).id);
  announce(id);
}

void History::bookmark(StepId id, bool marked, const std::string& note) {
  database_.run("UPDATE steps SET bookmarked = ?, note = ? WHERE id = ?", int{marked}, note, step(id).id);
  announce(id);
}

Hash History::savePicture(std::string_view image, Hash id) {
  id = id == Hash::None ? hashOf(image) : id;
  database_.run("INSERT OR IGNORE INTO pictures VALUES(?, ?)", id, Blob{image});
  return id;
}

void History::setPicture(StepId id, Hash picture) {
  database_.run("UPDATE steps SET picture = ? WHERE id = ?", picture, id);
  announce(id);
}

std::string History::picture(Hash id) {
  auto row = database_.query("SELECT data FROM pictures WHERE id = ?", id);
  return row.next() ? row.text(0) : "";
}

Hash History::pictureBefore(const Step& step) {
  constexpr int kMostLookedAt = 200;
  std::optional<Step> earlier = find(step.parent);
  for (int count = 0; earlier && count < kMostLookedAt; earlier = find(earlier->parent), ++count)
    if (earlier->kind() == StepKind::Edit && (earlier->picture != Hash::None || earlier->before != earlier->after))
      return earlier->picture;
  return Hash::None;
}

Hash History::pictureAfter(const Step& step) {
  if (step.kind() != StepKind::Query && (step.picture != Hash::None || step.before != step.after))
    return step.picture;
  return pictureBefore(step);
}

std::optional<Step> History::find(StepId id) {
  auto row = database_.query("SELECT recording, parent, kind, command, author, started, duration, status, warned,"
                             " bookmarked, state_before, state_after, picture, title, note, code, stdout, stderr,"
                             " error, touched, details FROM steps WHERE id = ?",
                             id);
  if (!row.next())
    return std::nullopt;
  Step step;
  int column = 0;
  step.id = id;
  step.recording = row.id<RecordingId>(column++);
  step.parent = row.id<StepId>(column++);
  const auto kind = row.id<StepKind>(column++);
  step.command = row.text(column++);
  step.author = row.text(column++);
  step.startedMs = row.integer(column++);
  step.durationMs = row.real(column++);
  step.status = fromWord<StepStatus>(row.text(column++)).value_or(StepStatus::Error);
  for (bool* flag : {&step.warned, &step.bookmarked})
    *flag = row.integer(column++) != 0;
  for (Hash* hash : {&step.before, &step.after, &step.picture})
    *hash = row.id<Hash>(column++);
  for (std::string* text : {&step.title, &step.note, &step.code, &step.out, &step.err, &step.error})
    *text = row.text(column++);
  step.touched = split(row.text(column++), '\n');
  try {
    setPayload(step, kind, JsonValue::parse(row.text(column)));
  } catch (const JsonValue::exception& error) {
    throw HistoryError(fmt::format("step {} is damaged in {}: {}", id, database_.path().string(), error.what()));
  }
  return step;
}

Step History::step(StepId id) {
  std::optional<Step> found = find(id);
  if (!found)
    throw std::invalid_argument(fmt::format("there is no step {} in the history", id));
  return std::move(*found);
}

std::vector<StepId> History::line(StepId head) {
  auto ids =
      database_.ids<StepId>("WITH RECURSIVE line(id, parent) AS (SELECT id, parent FROM steps WHERE id = ? UNION ALL"
                            " SELECT s.id, s.parent FROM steps s JOIN line l ON s.id = l.parent AND s.id < l.id)"
                            " SELECT id FROM line",
                            head);
  std::reverse(ids.begin(), ids.end());
  return ids;
}

StepId History::headOf(RecordingId recording) {
  return database_.id<StepId>("SELECT head FROM recordings WHERE id = ?", recording);
}

Hash History::snapshotAfter(const Step& step) {
  if (step.after != Hash::None || step.before == Hash::None || step.status == StepStatus::Crashed)
    return step.after;
  return database_.id<Hash>("SELECT state_before FROM steps WHERE recording = ? AND id > ? AND kind != ? ORDER BY id",
                            step.recording, step.id, StepKind::Query);
}

std::vector<StepId> History::tips(RecordingId recording) {
  std::set<StepId> found;
  for (const StepOutline& step : outline(recording)) {
    if (step.kind != StepKind::Move) {
      found.erase(step.parent);
      found.insert(step.id);
    }
  }
  return {found.begin(), found.end()};
}

Strings History::authors(RecordingId recording) {
  Strings names;
  for (auto rows = database_.query("SELECT DISTINCT author FROM steps WHERE recording = ? ORDER BY 1", recording);
       rows.next();)
    names.push_back(rows.text(0));
  return names;
}

Strings History::touchedSources(RecordingId recording) {
  std::set<std::string> names;
  for (auto rows = database_.query("SELECT DISTINCT touched FROM steps WHERE recording = ?", recording); rows.next();)
    for (const std::string& name : split(rows.text(0), '\n'))
      names.insert(name);
  return {names.begin(), names.end()};
}

} // namespace pvmcp
