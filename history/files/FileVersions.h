#pragma once

#include "common/Text.h"
#include "history/Database.h"
#include "history/Step.h"
#include "history/files/FileListener.h"
#include "history/files/FileVersion.h"

#include <functional>
#include <map>
#include <set>
#include <thread>

namespace pvmcp {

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
  std::uintmax_t mostBytes() const { return static_cast<std::uintmax_t>(limits_.megabytes) << 20U; }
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

/// The bytes that a file had, from the file itself or from its kept versions. Nothing if neither has them.
std::optional<std::string> findContent(Database& database, const std::filesystem::path& path, Hash content);

} // namespace pvmcp
