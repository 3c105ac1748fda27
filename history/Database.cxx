#include "history/Database.h"

#include <sqlite3.h>

#include <utility>

namespace pvmcp {
namespace {

constexpr int kBusyTimeoutMs = 10'000;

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

Database::Database(std::filesystem::path path) : path_(std::move(path)) {
  const int code = sqlite3_open_v2(path_.empty() ? ":memory:" : path_.c_str(), &connection_,
                                   SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  if (code != SQLITE_OK) {
    sqlite3_close(connection_);
    throw HistoryError("cannot open " + path_.string() + ": " + sqlite3_errstr(code));
  }
  sqlite3_busy_timeout(connection_, kBusyTimeoutMs);
}

Database::~Database() {
  for (const auto& [sql, statement] : statements_)
    sqlite3_finalize(statement);
  sqlite3_close(connection_);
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
