#include "history/Database.h"

#include <sqlite3.h>

#include <thread>
#include <utility>

namespace pvmcp {
namespace {

constexpr int kBusyTimeoutMs = 10'000;
// From SQLite's file format.
constexpr std::int64_t kSharedLockOffset = 0x40000002;
constexpr std::int64_t kSharedLockBytes = 510;
constexpr std::int64_t kIndexInUseOffset = 128;

const char* nonNull(std::string_view bytes) {
  return bytes.data() ? bytes.data() : "";
}

} // namespace

Database::Rows::Rows(Rows&& other) noexcept
    : database_(other.database_), statement_(std::exchange(other.statement_, nullptr)) {}

Database::Rows::~Rows() {
  if (statement_) {
    sqlite3_reset(statement_);
    sqlite3_clear_bindings(statement_);
  }
}

bool Database::Rows::next() {
  const int code = sqlite3_step(statement_);
  database_->check(code);
  return code == SQLITE_ROW;
}

std::int64_t Database::Rows::integer(int column) const {
  return sqlite3_column_int64(statement_, column);
}

double Database::Rows::real(int column) const {
  return sqlite3_column_double(statement_, column);
}

std::string Database::Rows::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return bytes ? std::string(bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))) : "";
}

void Database::Rows::bind(int index, std::int64_t value) {
  database_->check(sqlite3_bind_int64(statement_, index, value));
}

void Database::Rows::bind(int index, double value) {
  database_->check(sqlite3_bind_double(statement_, index, value));
}

void Database::Rows::bind(int index, std::string_view value) {
  database_->check(sqlite3_bind_text64(statement_, index, nonNull(value), value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Database::Rows::bind(int index, Blob value) {
  database_->check(sqlite3_bind_blob64(statement_, index, nonNull(value.bytes), value.bytes.size(), SQLITE_TRANSIENT));
}

Database::Transaction::Transaction(Database& database)
    : database_(database), outermost_(sqlite3_get_autocommit(database.connection_) != 0) {
  if (outermost_)
    database_.run("BEGIN IMMEDIATE");
}

Database::Transaction::~Transaction() {
  if (outermost_ && sqlite3_get_autocommit(database_.connection_) == 0)
    sqlite3_exec(database_.connection_, "ROLLBACK", nullptr, nullptr, nullptr);
}

void Database::Transaction::commit() {
  if (outermost_)
    database_.run("COMMIT");
}

Database::Database(const std::filesystem::path& path) {
  open(path);
}

Database::~Database() {
  close();
}

void Database::open(const std::filesystem::path& path) {
  path_ = path;
  const int code = sqlite3_open_v2(path_.empty() ? ":memory:" : path_.u8string().c_str(), &connection_,
                                   SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  if (code != SQLITE_OK) {
    close();
    throw HistoryError("cannot open " + path_.string() + ": " + sqlite3_errstr(code));
  }
  sqlite3_busy_timeout(connection_, kBusyTimeoutMs);
  identity_ = platform::identityOf(path_);
  files_.emplace_back(identity_);
}

void Database::close() {
  for (const auto& [sql, statement] : std::exchange(statements_, {}))
    sqlite3_finalize(statement);
  // The locks are released first, so that the last connection to close can checkpoint the write-ahead log.
  for (const platform::SharedByteLock& guard : guards_)
    guard.unlock();
  sqlite3_close(std::exchange(connection_, nullptr));
  guards_.clear();
  files_.clear();
}

void Database::chooseJournal(bool isShared) {
  isShared_ = isShared;
  // SQLite does not wait for the lock that this needs, so two first starts can collide.
  for (int attemptsLeft = 20;; --attemptsLeft) {
    try {
      runScript(isShared ? "PRAGMA journal_mode = TRUNCATE" : "PRAGMA journal_mode = WAL");
      break;
    } catch (const HistoryError&) {
      if (attemptsLeft == 0)
        throw;
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }
  // With the log, NORMAL survives any crash of the process without an fsync for each step.
  runScript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON");
  if (!isShared && !path_.empty())
    guardLog();
}

// A step that closes one of these files drops SQLite's locks on it. Another process would then take itself for the
// last user, and delete the log. So the two locks that say "in use" are taken again, in a way that lasts.
void Database::guardLog() {
  integer("SELECT count(*) FROM sqlite_schema"); // Makes the log's index.
  const std::string index = path_.string() + "-shm";
  try {
    guards_.emplace_back(path_, kSharedLockOffset, kSharedLockBytes);
    guards_.emplace_back(index, kIndexInUseOffset, 1);
  } catch (const std::system_error& error) {
    throw HistoryError(error.what());
  }
  files_.emplace_back(platform::identityOf(index));
  files_.emplace_back(platform::identityOf(path_.string() + "-wal"));
}

bool Database::isDeleted() const {
  return !path_.empty() && !(platform::identityOf(path_) == identity_);
}

void Database::continueIn(const std::filesystem::path& path) {
  {
    Database copy(path);
    sqlite3_backup* backup = sqlite3_backup_init(copy.connection_, "main", connection_, "main");
    const int code = backup ? sqlite3_backup_step(backup, -1) : SQLITE_ERROR;
    sqlite3_backup_finish(backup);
    if (code != SQLITE_DONE)
      throw HistoryError("cannot write " + path.string() + ": " + sqlite3_errstr(code));
  }
  close();
  open(path);
  chooseJournal(isShared_);
}

void Database::runScript(const std::string& sql) {
  check(sqlite3_exec(connection_, sql.c_str(), nullptr, nullptr, nullptr));
}

std::int64_t Database::lastInsertedId() const {
  return sqlite3_last_insert_rowid(connection_);
}

sqlite3_stmt* Database::prepared(const std::string& sql) {
  sqlite3_stmt*& statement = statements_[sql];
  if (!statement)
    check(sqlite3_prepare_v3(connection_, sql.c_str(), -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr));
  return statement;
}

void Database::check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
    return;
  std::string message = path_.string() + ": " + sqlite3_errmsg(connection_);
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
    message += " (it is damaged; move it away to start a new history)";
  else if (code == SQLITE_IOERR)
    message += " (the disk or the quota may be full)";
  throw HistoryError(message);
}

} // namespace pvmcp
