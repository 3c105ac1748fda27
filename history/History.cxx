#include "history/History.h"

#include "common/Files.h"
#include "history/Changes.h"
#include "history/Schema.h"

#include <algorithm>
#include <set>

namespace pvmcp {
namespace {

constexpr std::size_t kMostSearchWords = 8;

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

std::string likePattern(const std::string& word) {
  return "%" + replaced(replaced(replaced(word, "\\", "\\\\"), "%", "\\%"), "_", "\\_") + "%";
}

} // namespace

History::History(const std::filesystem::path& folder)
    : folder_(folder), database_(createdDatabase(folder)), states_(database_) {
  prepareSchema(database_, !folder.empty() && sharingOfHome(folder) == platform::Sharing::Network);
}

fs::path History::folderIn(const fs::path& home) {
  if (sharingOfHome(home) != platform::Sharing::NetworkWithoutLocks)
    return home;
  // The first machine to come keeps the history that is there. Making a folder is atomic even without locks.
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
  raiseLifeSign(recording_);
  return lost + " was deleted while in use. Nothing is lost: it has been written again, as " +
         database_.path().string() + ".";
}

void History::raiseLifeSign(Id recording) {
  try {
    if (!folder_.empty())
      lifeSign_.emplace(signOf(recording));
  } catch (const std::system_error& error) {
    throw HistoryError(error.what());
  }
}

std::filesystem::path History::signOf(Id recording) const {
  return folder_ / "live" / std::to_string(recording);
}

bool History::isLive(Id recording) const {
  return recording == recording_ || (!folder_.empty() && platform::LifeSign::isAlive(signOf(recording)));
}

void History::announce(Id id) const {
  if (historyChanged)
    historyChanged(id);
}

Id History::beginRecording(const std::string& paraview) {
  // The sign goes up before the commit, or another ParaView could take the recording for abandoned.
  Database::Transaction transaction(database_);
  database_.run("INSERT INTO recordings(started, paraview) VALUES(?, ?)", nowMs(), paraview);
  const Id id = database_.lastInsertedId();
  endRecording();
  raiseLifeSign(id);
  transaction.commit();
  return recording_ = id;
}

void History::endRecording() {
  database_.run("UPDATE recordings SET ended = ? WHERE id = ?", nowMs(), recording_);
  database_.run("DELETE FROM recordings WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM steps WHERE recording = ?1)",
                recording_);
  lifeSign_.reset();
  recording_ = 0;
}

Id History::closeAbandonedRecordings() {
  Database::Transaction transaction(database_);
  std::vector<Id> abandoned;
  for (auto rows = database_.query("SELECT id FROM recordings WHERE ended = 0 ORDER BY id"); rows.next();)
    if (!isLive(rows.integer(0)))
      abandoned.push_back(rows.integer(0));

  Id lastStep = 0;
  for (const Id id : abandoned) {
    database_.run("UPDATE steps SET status = 'crashed', error = 'ParaView ended while this step ran' "
                  "WHERE recording = ? AND status = 'running'",
                  id);
    database_.run("UPDATE recordings SET ended = max(started, ifnull((SELECT max(started) FROM steps "
                  "WHERE recording = ?1), 0)) WHERE id = ?1",
                  id);
    lastStep = std::max(lastStep,
                        database_.integer("SELECT max(id) FROM steps WHERE recording = ? AND state_before != 0", id));
    std::error_code alreadyGone;
    std::filesystem::remove(signOf(id), alreadyGone);
  }
  transaction.commit();
  return lastStep;
}

std::vector<Recording> History::recordings() {
  std::vector<Recording> found;
  auto rows = database_.query("SELECT id, started, head, paraview, (SELECT count(*) FROM steps WHERE recording = r.id),"
                              " ended FROM recordings r ORDER BY id DESC");
  while (rows.next())
    found.push_back({rows.integer(0), rows.integer(1), rows.integer(2), rows.text(3), rows.integer(4),
                     rows.integer(5) == 0 && isLive(rows.integer(0))});
  return found;
}

void History::begin(Step& step, const StatePtr& before) {
  Database::Transaction transaction(database_);
  step.before = states_.save(before);
  database_.run("INSERT INTO steps(recording, parent, kind, command, author, started, state_before, status, title,"
                " code, details) VALUES(?, ?, ?, ?, ?, ?, ?, 'running', ?, ?, ?)",
                step.recording, step.parent, static_cast<int>(step.kind), step.command, step.author, step.startedMs,
                step.before, step.title, step.code, dump(step.details));
  const Id id = database_.lastInsertedId();
  if (step.kind != StepKind::Move)
    database_.run("UPDATE recordings SET head = ? WHERE id = ?", id, step.recording);
  transaction.commit();
  step.id = id;
  announce(id);
}

void History::finish(Step& step, const StatePtr& after) {
  Database::Transaction transaction(database_);
  step.after = states_.save(after);
  database_.run("UPDATE steps SET state_after = ?, status = ?, duration = ?, warned = ?, picture = ?, bookmarked = ?,"
                " title = ?, touched = ?, changes = ?, error = ?, stdout = ?, stderr = ?, details = ? WHERE id = ?",
                step.after, step.status, step.durationMs, int{step.warned}, step.picture, int{step.bookmarked},
                step.title, join(step.touched, "\n"), join(textsOf(member(step.details, "changes")), "\n"), step.error,
                step.out, step.err, dump(step.details), step.id);
  if (step.kind == StepKind::Move && !step.failed())
    database_.run("UPDATE recordings SET head = ? WHERE id = ?", step.details.value("head", Id{0}), step.recording);
  transaction.commit();
  announce(step.id);
}

void History::rename(Id id, const std::string& title) {
  database_.run("UPDATE steps SET title = ? WHERE id = ?", title, step(id).id);
  announce(id);
}

void History::bookmark(Id id, bool marked, const std::string& note) {
  database_.run("UPDATE steps SET bookmarked = ?, note = ? WHERE id = ?", int{marked}, note, step(id).id);
  announce(id);
}

Hash History::savePicture(std::string_view image) {
  const Hash id = hashOf(image);
  database_.run("INSERT OR IGNORE INTO pictures VALUES(?, ?)", id, Blob{image});
  return id;
}

void History::setPicture(Id id, Hash picture) {
  database_.run("UPDATE steps SET picture = ? WHERE id = ?", picture, id);
  announce(id);
}

std::string History::picture(Hash id) {
  auto row = database_.query("SELECT data FROM pictures WHERE id = ?", id);
  return row.next() ? row.text(0) : "";
}

std::optional<Step> History::find(Id id) {
  auto row = database_.query("SELECT recording, parent, kind, command, author, started, duration, status, warned,"
                             " bookmarked, state_before, state_after, picture, title, note, code, stdout, stderr,"
                             " error, touched, details FROM steps WHERE id = ?",
                             id);
  if (!row.next())
    return std::nullopt;
  Json details = Json::parse(row.text(20), nullptr, false);
  if (!details.is_object())
    throw HistoryError("step " + std::to_string(id) + " is damaged in " + database_.path().string());
  return Step{id,
              row.integer(0),
              row.integer(1),
              static_cast<StepKind>(row.integer(2)),
              row.text(3),
              row.text(4),
              row.integer(5),
              row.real(6),
              row.text(7),
              row.integer(8) != 0,
              row.integer(9) != 0,
              row.integer(10),
              row.integer(11),
              row.integer(12),
              row.text(13),
              row.text(14),
              row.text(15),
              row.text(16),
              row.text(17),
              row.text(18),
              split(row.text(19), '\n'),
              std::move(details)};
}

Step History::step(Id id) {
  std::optional<Step> found = find(id);
  if (!found)
    throw std::invalid_argument("there is no step " + std::to_string(id) + " in the history");
  return std::move(*found);
}

std::vector<Id> History::line(Id head) {
  std::vector<Id> ids;
  auto rows = database_.query("WITH RECURSIVE line(id, parent) AS (SELECT id, parent FROM steps WHERE id = ? UNION ALL"
                              " SELECT s.id, s.parent FROM steps s JOIN line l ON s.id = l.parent AND s.id < l.id)"
                              " SELECT id FROM line",
                              head);
  while (rows.next())
    ids.push_back(rows.integer(0));
  std::reverse(ids.begin(), ids.end());
  return ids;
}

Id History::headOf(Id recording) {
  return database_.integer("SELECT head FROM recordings WHERE id = ?", recording);
}

std::vector<StepOutline> History::outline(Id recording, const StepFilter& filter, Id only) {
  std::string sql = "SELECT id, parent, kind FROM steps WHERE ";
  if (recording == 0)
    sql += "?1 = 0";
  else if (filter.isEmpty() || only != 0)
    sql += "recording = ?1";
  else // Each row must be read, which is faster in one sweep than through the index. The + keeps that out.
    sql += "+recording = ?1 AND id BETWEEN (SELECT min(id) FROM steps WHERE recording = ?1)"
           " AND (SELECT max(id) FROM steps WHERE recording = ?1)";
  Strings values;
  const auto parameter = [&](std::string value) {
    values.push_back(std::move(value));
    return "?" + std::to_string(values.size() + 1);
  };
  if (only != 0)
    sql += " AND id = " + parameter(std::to_string(only));
  if (filter.errorsOnly)
    sql += " AND status NOT IN ('ok', 'running')";
  if (filter.bookmarksOnly)
    sql += " AND bookmarked";
  if (!filter.author.empty())
    sql += " AND author = " + parameter(filter.author);
  if (!filter.source.empty())
    sql += " AND instr(char(10) || touched || char(10), " + parameter("\n" + filter.source + "\n") + ")";
  std::size_t wordsLeft = kMostSearchWords;
  for (const std::string& word : split(filter.text, ' ')) {
    if (word.empty() || wordsLeft == 0)
      continue;
    --wordsLeft;
    sql += " AND searched LIKE " + parameter(likePattern(word.substr(0, 200))) + " ESCAPE '\\'";
  }

  auto rows = database_.query(sql + " ORDER BY id", recording);
  for (std::size_t i = 0; i < values.size(); ++i)
    rows.bind(static_cast<int>(i) + 2, values[i]);
  std::vector<StepOutline> found;
  while (rows.next())
    found.push_back({rows.integer(0), rows.integer(1), static_cast<StepKind>(rows.integer(2))});
  return found;
}

std::vector<Id> History::tips(Id recording) {
  std::set<Id> found;
  for (const StepOutline& step : outline(recording)) {
    if (step.kind != StepKind::Move) {
      found.erase(step.parent);
      found.insert(step.id);
    }
  }
  return {found.begin(), found.end()};
}

Strings History::authors(Id recording) {
  Strings names;
  for (auto rows = database_.query("SELECT DISTINCT author FROM steps WHERE recording = ? ORDER BY 1", recording);
       rows.next();)
    names.push_back(rows.text(0));
  return names;
}

Strings History::touchedSources(Id recording) {
  std::set<std::string> names;
  for (auto rows = database_.query("SELECT DISTINCT touched FROM steps WHERE recording = ?", recording); rows.next();)
    for (const std::string& name : split(rows.text(0), '\n'))
      names.insert(name);
  return {names.begin(), names.end()};
}

} // namespace pvmcp
