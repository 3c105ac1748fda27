#include "history/Retention.h"

#include "common/Files.h"
#include "history/StepSearch.h"
#include "history/files/FileVersions.h"

namespace pvmcp {
namespace {

constexpr std::int64_t kBytesPerMegabyte = 1 << 20;
constexpr std::int64_t kOwnStepsSpared = 1000;
constexpr std::int64_t kAnyTime = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t kAnySize = kAnyTime;
constexpr std::int64_t kAll = -1;

/// Keeps the newest copies of large files up to this size in all, and always those of the last step that has any,
/// and of bookmarked steps.
void clearLargeCopies(Database& database, std::int64_t mostBytes) try {
  if (database.path().empty() || !fs::exists(largeCopyOf(database)))
    return;
  std::set<fs::path> kept;
  StepId newest = StepId::None;
  for (auto rows = database.query("SELECT path, content_before, step, bookmarked FROM files"
                                  " LEFT JOIN steps ON steps.id = step ORDER BY step DESC");
       rows.next();) {
    const fs::path copy = largeCopyOf(database, rows.text(0), rows.id<Hash>(1));
    if (const auto status = platform::statusOf(copy)) {
      newest = kept.empty() ? rows.id<StepId>(2) : newest;
      if (rows.id<StepId>(2) == newest || rows.integer(3) != 0 || status->size <= mostBytes)
        mostBytes -= kept.insert(copy).second ? status->size : 0;
    }
  }
  // A step that still runs, also in another ParaView, may store a file's row only after its copy.
  const std::int64_t since = database.integer("SELECT min(started) FROM steps WHERE status = 'running'");
  const auto settled =
      fs::file_time_type::clock::now() - std::chrono::milliseconds(since > 0 ? nowMs() - since + 2000 : 0);
  std::error_code removedByAnother;
  for (const fs::directory_entry& copy : fs::directory_iterator(largeCopyOf(database)))
    if (kept.count(copy.path()) == 0 && copy.last_write_time(removedByAnother) <= settled)
      fs::remove(copy.path());
} catch (const fs::filesystem_error& error) {
  throw HistoryError(error.what());
}

void removeSteps(History& history, RecordingId recording, const std::vector<StepOutline>& doomed) {
  Database& database = history.database();
  Database::Transaction transaction(database);
  if (!doomed.empty()) {
    history.noteDeletion(recording, {doomed.front().id, static_cast<std::int64_t>(doomed.size()), nowMs()});
    if (doomed.front().id <= database.id<StepId>("SELECT up_to FROM indexed"))
      clearSearchIndex(database);
  }
  database.runScript("CREATE TEMP TABLE IF NOT EXISTS heirs(id INTEGER PRIMARY KEY, heir INTEGER); DELETE FROM heirs");
  // Each deleted step maps to its nearest surviving ancestor. Going oldest first, parents are mapped before children.
  for (const StepOutline& step : doomed)
    database.run("INSERT INTO heirs VALUES(?1, ifnull((SELECT heir FROM heirs WHERE id = ?2), ?2))", step.id,
                 step.parent);
  database.runScript(R"sql(
    DELETE FROM steps WHERE id IN (SELECT id FROM heirs);
    UPDATE steps SET parent = heir FROM heirs WHERE parent = heirs.id;
    UPDATE steps SET details = json_set(details, '$.head', heir) FROM heirs
      WHERE kind = 2 AND json_extract(details, '$.head') = heirs.id;
    UPDATE steps SET title = substr(title, 1, instr(title || ':', ':') - 1) -- An undo quotes its step's title.
      WHERE kind = 2 AND json_extract(details, '$.step') IN (SELECT id FROM heirs);
    UPDATE recordings SET head = heir FROM heirs WHERE head = heirs.id;
    DELETE FROM recordings WHERE ended != 0 AND id NOT IN (SELECT recording FROM steps);
    DELETE FROM deletions WHERE recording NOT IN (SELECT id FROM recordings);
    DELETE FROM pictures WHERE id NOT IN (SELECT picture FROM steps UNION
      SELECT atom FROM steps, json_tree(details, '$.results') WHERE effects & 8 AND key IN ('sketch', 'model', 'copy')
        AND type = 'integer');
    DELETE FROM files WHERE step IN (SELECT id FROM heirs);
    DELETE FROM contents WHERE (path, id) NOT IN
      (SELECT path, content_before FROM files UNION SELECT path, content_after FROM files);
  )sql");
  history.snapshots().collectGarbage();
  transaction.commit();
  // The log still holds the old pages until it is emptied.
  database.runScript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)");
  clearLargeCopies(database, kAnySize);
}

} // namespace

void deleteStep(History& history, StepId id) {
  const Step step = history.step(id);
  if (step.status == StepStatus::Running)
    throw std::invalid_argument(fmt::format("step {} is still running", id));
  removeSteps(history, step.recording, {{step.id, step.parent, step.kind()}});
}

void deleteRecording(History& history, RecordingId id) {
  if (history.isLive(id))
    throw std::invalid_argument(fmt::format("a running ParaView is still writing recording {}", id));

  removeSteps(history, id, history.outline(id));
}

bool applyRetention(History& history, const RetentionLimits& limits, RecordingId own, std::int64_t now) {
  Database& database = history.database();
  const std::int64_t oldest = limits.days > 0 ? now - limits.days * kMsPerDay : 0;
  const auto isTooLarge = [&] {
    const std::int64_t pages = database.integer("PRAGMA page_count") - database.integer("PRAGMA freelist_count");
    return limits.megabytes > 0 && pages * database.integer("PRAGMA page_size") > limits.megabytes * kBytesPerMegabyte;
  };
  bool hasCleared = false;
  const auto clear = [&](RecordingId recording, std::int64_t startedBefore, std::int64_t spared, std::int64_t most) {
    std::vector<StepOutline> doomed;
    for (auto rows = database.query("SELECT id, parent FROM (SELECT id, parent, bookmarked, started FROM steps WHERE"
                                    " recording = ? ORDER BY id DESC LIMIT -1 OFFSET ?)"
                                    " WHERE NOT bookmarked AND started < ? ORDER BY id LIMIT ?",
                                    recording, spared, startedBefore, most);
         rows.next();)
      doomed.push_back({rows.id<StepId>(0), rows.id<StepId>(1), StepKind::Edit});
    if (!doomed.empty())
      removeSteps(history, recording, doomed);
    hasCleared = hasCleared || !doomed.empty();
    return !doomed.empty();
  };

  std::vector<std::pair<RecordingId, std::int64_t>> ended;
  for (auto rows = database.query("SELECT id, ended FROM recordings WHERE ended != 0 ORDER BY ended, id"); rows.next();)
    ended.emplace_back(rows.id<RecordingId>(0), rows.integer(1));
  for (const auto& [id, endedMs] : ended)
    // The newest one stays whatever its size: it is the one that a crash may need.
    if (endedMs < oldest || (id != ended.back().first && isTooLarge()))
      clear(id, kAnyTime, 0, kAll);

  if (database.integer("SELECT started FROM recordings WHERE id = ?", own) < oldest)
    clear(own, oldest, kOwnStepsSpared, kAll);
  while (isTooLarge() && clear(own, kAnyTime, kOwnStepsSpared, kOwnStepsSpared)) {
  }
  clearLargeCopies(database, limits.megabytes > 0 ? limits.megabytes * kBytesPerMegabyte : kAnySize);
  return hasCleared;
}

} // namespace pvmcp
