#pragma once

#include "common/platform/Platform.h"

#include <cstdint>
#include <filesystem>
#include <list>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace pvmcp {

/// Any failure to read or write the history. The message names the file and the cause.
class HistoryError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

struct Blob {
  std::string_view bytes;
};

/// A SQLite connection with prepared statements cached by their text. One thread at a time.
class Database {
public:
  /// The rows of one statement. The same SQL must not be run again while they are being read.
  class Rows {
  public:
    Rows(const Database& database, sqlite3_stmt* statement) : database_(&database), statement_(statement) {}
    Rows(Rows&& other) noexcept;
    ~Rows();

    bool next();
    std::int64_t integer(int column) const;
    template <typename Id>
    Id id(int column) const {
      return static_cast<Id>(integer(column));
    }
    double real(int column) const;
    std::string text(int column) const;

    void bind(int index, std::int64_t value);
    void bind(int index, int value) { bind(index, std::int64_t{value}); }
    template <typename Enum, std::enable_if_t<std::is_enum_v<Enum>, int> = 0>
    void bind(int index, Enum value) {
      bind(index, static_cast<std::int64_t>(value));
    }
    void bind(int index, double value);
    void bind(int index, std::string_view value);
    void bind(int index, Blob value);

  private:
    const Database* database_;
    sqlite3_stmt* statement_;
  };

  /// Rolls back unless committed. One that is made inside another joins it.
  class Transaction {
  public:
    explicit Transaction(Database& database);
    ~Transaction();
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    void commit();

  private:
    Database& database_;
    bool outermost_;
  };

  /// An empty path gives a database in memory.
  explicit Database(const std::filesystem::path& path);
  ~Database();
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  template <typename... Values>
  Rows query(const std::string& sql, const Values&... values) {
    Rows rows(*this, prepared(sql));
    [[maybe_unused]] int index = 0;
    (rows.bind(++index, values), ...);
    return rows;
  }

  template <typename... Values>
  void run(const std::string& sql, const Values&... values) {
    query(sql, values...).next();
  }

  /// The first column of the first row, or 0 where there is none.
  template <typename... Values>
  std::int64_t integer(const std::string& sql, const Values&... values) {
    Rows rows = query(sql, values...);
    return rows.next() ? rows.integer(0) : 0;
  }

  template <typename Id, typename... Values>
  Id id(const std::string& sql, const Values&... values) {
    return static_cast<Id>(integer(sql, values...));
  }

  /// The first column of each row.
  template <typename Id, typename... Values>
  std::vector<Id> ids(const std::string& sql, const Values&... values) {
    std::vector<Id> found;
    for (Rows rows = query(sql, values...); rows.next();)
      found.push_back(rows.id<Id>(0));
    return found;
  }

  /// Chooses the write-ahead log, which is fast, or where other machines share the file, a rollback journal.
  void chooseJournal(bool isShared);
  /// Whether the path no longer leads to the file that is open.
  bool isDeleted() const;
  /// Copies all into a new file, and goes on there.
  void continueIn(const std::filesystem::path& path);

  void runScript(const std::string& sql);
  std::int64_t lastInsertedId() const;
  const std::filesystem::path& path() const { return path_; }

private:
  void open(const std::filesystem::path& path);
  void close();
  void guardLog();
  sqlite3_stmt* prepared(const std::string& sql);
  void check(int code) const;

  std::filesystem::path path_;
  sqlite3* connection_ = nullptr;
  std::map<std::string, sqlite3_stmt*> statements_;
  platform::FileIdentity identity_;
  bool isShared_ = false;
  std::list<platform::SharedByteLock> guards_;
  std::list<platform::ClosedInForks> files_;
};

} // namespace pvmcp
