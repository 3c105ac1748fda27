#pragma once

#include "common/Hash.h"
#include "common/Text.h"
#include "history/Database.h"
#include "history/Step.h"
#include "history/files/FileListener.h"

#include <filesystem>
#include <thread>

namespace pvmcp {

/// What is at a path: nothing, a file, a folder or a symbolic link.
struct FileVersion {
  /// The content is unknown, because the step that wrote the file never finished.
  static constexpr Hash kUnknown{-1};

  Hash content = Hash::None; ///< None for nothing. Of the bytes; or of size and time, for a file that was not read.
  std::int64_t mode = 0;     ///< Kind and permissions, as POSIX numbers them. 0 for a file of history format 1.
  std::int64_t time = 0;     ///< Of the last write, in the ticks of the file clock.

  /// A file of more than `mostBytes` is not read.
  static FileVersion at(const std::filesystem::path& path, std::uintmax_t mostBytes);
  static Hash unreadContent(std::uintmax_t size, std::int64_t time);

  bool exists() const { return content != Hash::None; }
  bool isFolder() const;
  bool isLink() const;
  bool isAt(const std::filesystem::path& path, std::uintmax_t mostBytes) const;

  /// Makes the path a file or a link with these bytes. What is there must not be a folder.
  void write(const std::filesystem::path& path, const std::string& bytes) const;
  void applyModeAndTime(const std::filesystem::path& path) const;
};

/// A file's content, or where a link points.
std::string bytesAt(const std::filesystem::path& path);

/// Remembers what one step does to files, with what they held before.
class FileVersions : public FileListener {
public:
  struct Limits {
    std::int64_t versions = 0;  ///< Kept for each file. 0 switches the feature off.
    std::int64_t megabytes = 0; ///< A larger file is listed, but its content is not kept.
  };

  FileVersions(Database& database, StepId step, Limits limits) : database_(database), step_(step), limits_(limits) {}

  /// These never throw, since the step must go on. What fails is among the `faults`.
  void willWrite(const std::filesystem::path& path) override;
  void willReplace(const std::filesystem::path& path) override;
  void willRename(const std::filesystem::path& from, const std::filesystem::path& to) override;
  void writerWillWrite(const std::vector<std::filesystem::path>& files) override;

  /// Records which of those did change.
  WrittenFiles finish();
  /// After `finish`: undoes the step's writes, and forgets those that it undid. Gives the rest.
  SkippedFiles revert();
  /// After `finish`: also keeps what the step has written to a file, if it still has this content.
  void keepWritten(const std::filesystem::path& path, Hash content);
  /// What may have changed without a record.
  const SkippedFiles& faults() const { return faults_; }

  /// Keeps what is at the path now, and gives whether it could. For those who put files back.
  bool keep(const std::filesystem::path& path);
  /// The file goes elsewhere whole, so its content needs no keeping.
  void noteMove(const std::filesystem::path& from, const std::filesystem::path& to);
  Database& database() { return database_; }
  /// A larger file is not read. It is known by its size and its time, and kept as a plain copy.
  std::uintmax_t mostBytes(std::int64_t megabytes = 64) const {
    return static_cast<std::uintmax_t>(std::min(limits_.megabytes, megabytes)) << 20U;
  }
  bool isSwitchedOff() const { return limits_.versions == 0; }

private:
  using Path = std::filesystem::path;

  struct Watched {
    FileVersion before;
    bool kept = true;
    bool isClaimed = true; ///< False for a possible piece of a writer's file, until that file is seen to name it.
  };

  struct Unsaved {
    Path path;
    Hash content;
    std::string packed; ///< If it is empty, only the path's row is stored, without content.
  };

  void guarded(const Path& path, const std::function<void()>& action);
  void watch(const Path& path, bool isClaimed);
  bool keepContent(const Path& path, const Path& owner, Hash content);
  void claimPieces();
  void save();
  void storeRow(const Path& path, const FileVersion& before, const FileVersion& after);
  SkippedFiles unclaimedNewFiles() const;

  Database& database_;
  StepId step_;
  Limits limits_;
  std::thread::id databaseThread_ = std::this_thread::get_id();
  std::filesystem::file_time_type began_ = std::filesystem::file_time_type::clock::now();
  std::map<Path, Watched> watched_;
  std::map<Path, Path> origins_; ///< For a file that was moved unread: where it was when the step began.
  std::vector<Path> awaitingPieces_;
  std::set<Path> writtenStems_;
  std::vector<Unsaved> unsaved_;
  SkippedFiles faults_;
};

/// If it fails, what was at `to` is still there.
void copyWhole(const std::filesystem::path& from, const std::filesystem::path& to);

/// Where a version of a large file is kept, if it is. Without a path, it gives the folder of all those.
std::filesystem::path largeCopyOf(const Database& database, const std::string& path = "", Hash content = Hash::None);

/// The bytes that a file had, from the file itself or from its kept versions. Nothing if neither has them.
std::optional<std::string> findContent(Database& database, const std::filesystem::path& path, Hash content);

} // namespace pvmcp
