#include "history/Schema.h"

#include "common/Text.h"
#include "history/Database.h"

namespace pvmcp {
namespace {

// Entry N takes format N to format N + 1. A released entry is never edited. See docs/storage.md.
constexpr std::array<const char*, kFormatVersion> kMigrations{R"sql(
CREATE TABLE recordings(
  id INTEGER PRIMARY KEY AUTOINCREMENT, started INTEGER NOT NULL, ended INTEGER NOT NULL DEFAULT 0,
  head INTEGER NOT NULL DEFAULT 0, paraview TEXT NOT NULL);
CREATE TABLE steps(
  id INTEGER PRIMARY KEY AUTOINCREMENT, recording INTEGER NOT NULL, parent INTEGER NOT NULL,
  kind INTEGER NOT NULL,
  searched TEXT AS (title || ' ' || note || ' ' || changes || ' ' || error || ' ' || code || ' ' || stdout || ' ' ||
    stderr) STORED,
  command TEXT NOT NULL, author TEXT NOT NULL, started INTEGER NOT NULL,
  state_before INTEGER NOT NULL, state_after INTEGER NOT NULL DEFAULT 0, status TEXT NOT NULL,
  duration REAL NOT NULL DEFAULT 0, warned INTEGER NOT NULL DEFAULT 0, picture INTEGER NOT NULL DEFAULT 0,
  bookmarked INTEGER NOT NULL DEFAULT 0, title TEXT NOT NULL, note TEXT NOT NULL DEFAULT '',
  touched TEXT NOT NULL DEFAULT '', changes TEXT NOT NULL DEFAULT '', error TEXT NOT NULL DEFAULT '',
  code TEXT NOT NULL, stdout TEXT NOT NULL DEFAULT '', stderr TEXT NOT NULL DEFAULT '', details TEXT NOT NULL);
CREATE INDEX steps_outline ON steps(recording, id, parent, kind);
CREATE TABLE states(id INTEGER PRIMARY KEY, parent INTEGER NOT NULL, depth INTEGER NOT NULL, entries BLOB NOT NULL);
CREATE TABLE records(id INTEGER PRIMARY KEY, base INTEGER NOT NULL, kind INTEGER NOT NULL, data BLOB NOT NULL);
CREATE INDEX records_bases ON records(kind) WHERE base = 0;
CREATE TABLE pictures(id INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE files(
  step INTEGER NOT NULL, path TEXT NOT NULL, content_before INTEGER NOT NULL, content_after INTEGER NOT NULL,
  PRIMARY KEY(step, path)) WITHOUT ROWID;
CREATE TABLE contents(path TEXT NOT NULL, id INTEGER NOT NULL, data BLOB NOT NULL, UNIQUE(path, id));
CREATE TABLE recipes(
  name TEXT PRIMARY KEY, description TEXT NOT NULL, code TEXT NOT NULL, parameters TEXT NOT NULL,
  runs INTEGER NOT NULL, successes INTEGER NOT NULL, verified INTEGER NOT NULL);
)sql",
                                                              R"sql(
ALTER TABLE files ADD COLUMN mode_before INTEGER NOT NULL DEFAULT 0;
ALTER TABLE files ADD COLUMN time_before INTEGER NOT NULL DEFAULT 0;
ALTER TABLE files ADD COLUMN mode_after INTEGER NOT NULL DEFAULT 0;
ALTER TABLE files ADD COLUMN time_after INTEGER NOT NULL DEFAULT 0;
)sql",
                                                              R"sql(
ALTER TABLE recordings ADD COLUMN name TEXT NOT NULL DEFAULT '';
ALTER TABLE steps ADD COLUMN request INTEGER NOT NULL DEFAULT 0;
ALTER TABLE steps ADD COLUMN effects INTEGER NOT NULL DEFAULT 0;
UPDATE steps SET effects = 1, changes = changes || char(10) || json_extract(details, '$.files')
  WHERE json_valid(details) AND json_array_length(details, '$.files');
UPDATE steps SET effects = effects | 2 WHERE json_valid(details) AND json_extract(details, '$.untracked') LIKE '%"ran %';
DROP INDEX steps_outline;
CREATE INDEX steps_outline ON steps(recording, id, parent, kind, request, effects);
CREATE TABLE deletions(recording INTEGER NOT NULL, first INTEGER NOT NULL, count INTEGER NOT NULL, time INTEGER NOT NULL);
CREATE VIRTUAL TABLE trigrams USING fts5(searched, content = steps, content_rowid = id, tokenize = trigram, columnsize = 0);
CREATE TABLE indexed(up_to INTEGER NOT NULL);
INSERT INTO indexed VALUES(0);
CREATE TRIGGER reindex AFTER UPDATE OF title, note, changes, error, code, stdout, stderr ON steps
  WHEN old.id <= (SELECT up_to FROM indexed) BEGIN
  INSERT INTO trigrams(trigrams, rowid, searched) VALUES('delete', old.id, old.searched);
  INSERT INTO trigrams(rowid, searched) SELECT id, searched FROM steps WHERE id = new.id;
END;
)sql"};

std::size_t formatOf(Database& database) {
  const std::int64_t format = database.integer("PRAGMA user_version");
  if (format < 0 || format > kFormatVersion)
    throw HistoryError(fmt::format("{} has format {}, newer than this ParaView MCP reads ({}); upgrade it",
                                   database.path().string(), format, kFormatVersion));
  return static_cast<std::size_t>(format);
}

} // namespace

void prepareSchema(Database& database, bool isShared) {
  const std::size_t found = formatOf(database);
  if (found == 0)
    database.runScript("PRAGMA auto_vacuum = INCREMENTAL");
  database.chooseJournal(isShared);
  if (found == kMigrations.size())
    return;

  Database::Transaction transaction(database);
  for (std::size_t format = formatOf(database); format < kMigrations.size(); ++format)
    database.runScript(kMigrations[format]);
  database.runScript(fmt::format("PRAGMA user_version = {}", kFormatVersion));
  transaction.commit();
}

} // namespace pvmcp
