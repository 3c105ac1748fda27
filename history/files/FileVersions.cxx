#include "history/files/FileVersions.h"

#include "common/Files.h"
#include "history/Compression.h"
#include "history/files/FileRestorer.h"
#include "history/files/Pieces.h"

namespace pvmcp {
namespace {

/// Resolves symbolic links in the parent folders, but not in the last component.
fs::path entryPath(const fs::path& path) {
  const fs::path whole = fs::absolute(path);
  const fs::path named = whole.has_filename() ? whole : whole.parent_path();
  return (fs::weakly_canonical(named.parent_path()) / named.filename()).lexically_normal();
}

/// Where a writer of "a/out.pvtu" puts pieces: in "a/out/", or as "a/out_0.vtu".
bool isPlaceOfPiece(const fs::path& piece, const fs::path& file) {
  const std::string stem = (file.parent_path() / file.stem()).string();
  return startsWith(piece.string(), stem + "/") || startsWith(piece.string(), stem + "_");
}

/// What a writer of the file might overwrite, without listing the file's folder, which may be huge.
std::vector<fs::path> possiblePiecesOf(const fs::path& file) {
  const fs::path stem = file.parent_path() / file.stem();
  std::vector<fs::path> found = piecesOf(file);
  found.push_back(stem);
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(stem, absent))
    if (startsWith(entry.path().filename().string(), file.stem().string()))
      found.push_back(entry.path());
  const std::string serial = replaced(file.extension().string(), ".pvt", ".vt");
  for (int rank = 0; fs::exists(fmt::format("{}_{}{}", stem.string(), rank, serial)); ++rank)
    found.emplace_back(fmt::format("{}_{}{}", stem.string(), rank, serial));
  return found;
}

const char* actionBetween(const FileVersion& before, const FileVersion& after) {
  if (!before.exists() || !after.exists())
    return after.exists() ? "created" : "deleted";
  return before.content == after.content ? "changed the mode of" : "overwritten";
}

constexpr std::int64_t kKindBits = 0170000;
constexpr std::int64_t kRegularKind = 0100000;
constexpr std::int64_t kFolderKind = 0040000;
constexpr std::int64_t kLinkKind = 0120000;

} // namespace

void FileVersions::guarded(const Path& path, const std::function<void()>& action) {
  try {
    if (isSwitchedOff()) {
      watched_.try_emplace(fs::absolute(path), Watched{FileVersion::at(path, 0), false});
      return;
    }
    claimPieces();
    action();
    if (std::this_thread::get_id() == databaseThread_) // At once, because the step may not live to its end.
      save();
  } catch (const std::runtime_error& error) {
    faults_.push_back({path.string(), "its version could not be kept: " + std::string(error.what())});
  }
}

void FileVersions::willWrite(const Path& path) {
  guarded(path, [&] { watch(fs::weakly_canonical(fs::absolute(path)), true); });
}

void FileVersions::willReplace(const Path& path) {
  guarded(path, [&] { watch(entryPath(path), true); });
}

void FileVersions::willRename(const Path& from, const Path& to) {
  guarded(from, [&] {
    const Path source = entryPath(from);
    const Path target = entryPath(to);
    const auto note = [&](const Path& old, const Path& next, bool mayGoUnread) {
      watch(next, true);
      if (mayGoUnread && fs::is_regular_file(fs::symlink_status(old)))
        noteMove(old, next);
      else
        watch(old, true);
    };
    note(source, target, fs::is_regular_file(source) && fs::file_size(source) > mostBytes());
    if (fs::is_directory(fs::symlink_status(source)))
      for (const auto& entry : fs::recursive_directory_iterator(source))
        note(entry.path(), target / entry.path().lexically_relative(source), true);
  });
}

void FileVersions::noteMove(const Path& from, const Path& to) {
  if (const auto earlier = origins_.extract(from)) {
    origins_[to] = earlier.mapped();
  } else if (watched_.try_emplace(from, Watched{FileVersion::at(from, 0)}).second) {
    origins_[to] = from;
    unsaved_.push_back({from, Hash::None, ""});
  }
}

void FileVersions::writerWillWrite(const std::vector<Path>& files) {
  guarded(files.at(0), [&] {
    for (const Path& given : files) {
      const Path file = fs::weakly_canonical(fs::absolute(given));
      watch(file, true);
      writtenStems_.insert(file.parent_path() / file.stem());
      if (!mayHavePieces(file))
        continue;
      for (const Path& piece : possiblePiecesOf(file))
        watch(piece, false);
      awaitingPieces_.push_back(file);
    }
  });
}

// A piece is the step's only if the file that the step wrote names it.
void FileVersions::claimPieces() {
  for (const Path& file : std::exchange(awaitingPieces_, {}))
    for (const Path& piece : piecesOf(file))
      if (isPlaceOfPiece(piece, file))
        for (Path part = piece; part != file.parent_path(); part = part.parent_path())
          watched_[part].isClaimed = true;
}

bool FileVersions::keepContent(const Path& path, const Path& owner, Hash content) {
  if (fs::is_symlink(path) || fs::file_size(path) <= mostBytes()) {
    unsaved_.push_back({owner, content, pack(bytesAt(path))});
    return true;
  }
  if (fs::file_size(path) > mostBytes(limits_.megabytes) || database_.path().empty())
    return false;
  const Path copy = largeCopyOf(database_, owner.string(), content);
  try {
    platform::makePrivateFolder(copy.parent_path());
    if (fs::space(copy.parent_path()).available < 3 * fs::file_size(path))
      return false; // The step's own file, and the history, need room too.
    copyWhole(path, copy);
    return true;
  } catch (const std::runtime_error&) {
    return false; // As for a quota that is used up. The reply says that the file is not kept.
  }
}

void FileVersions::watch(const Path& path, bool isClaimed) {
  if (!database_.path().empty() && startsWith(path.string(), database_.path().string()))
    return; // The history cannot keep versions of itself.
  // A moved file's content was not saved at the move. It is saved now, since the file is about to change.
  if (const auto moved = origins_.extract(path); moved && fs::exists(path)) {
    Watched& origin = watched_.at(moved.mapped());
    origin.kept = keepContent(path, moved.mapped(), origin.before.content);
  }
  if (const auto known = watched_.find(path); known != watched_.end()) {
    known->second.isClaimed = known->second.isClaimed || isClaimed;
    return;
  }
  const FileVersion before = FileVersion::at(path, mostBytes());
  const bool hasContent = before.exists() && !before.isFolder();
  watched_[path] = {before, !hasContent || keepContent(path, path, before.content), isClaimed};
  unsaved_.push_back({path, Hash::None, ""});
}

bool FileVersions::keep(const Path& path) {
  watch(path, true);
  save();
  return watched_[path].kept;
}

void FileVersions::storeRow(const Path& path, const FileVersion& before, const FileVersion& after) {
  database_.run("INSERT OR REPLACE INTO files VALUES(?, ?, ?, ?, ?, ?, ?, ?)", step_, path.string(), before.content,
                after.content, before.mode, before.time, after.mode, after.time);
}

void FileVersions::save() {
  if (unsaved_.empty())
    return;
  Database::Transaction transaction(database_);
  for (const auto& [path, content, packed] : unsaved_) {
    if (!packed.empty())
      database_.run("INSERT OR REPLACE INTO contents VALUES(?, ?, ?)", path.string(), content, Blob{packed});
    else if (watched_.at(path).isClaimed)
      storeRow(path, watched_.at(path).before, {FileVersion::kUnknown});
  }
  transaction.commit();
  unsaved_.clear();
}

WrittenFiles FileVersions::finish() {
  WrittenFiles written;
  if (watched_.empty() || isSwitchedOff()) {
    for (const auto& [path, watched] : watched_)
      if (!watched.before.isAt(path, 0))
        written.push_back(
            {path.string(), actionBetween(watched.before, FileVersion::at(path, 0)), !watched.before.exists()});
    return written;
  }
  Database::Transaction transaction(database_);
  claimPieces();
  save();
  for (const auto& [path, watched] : watched_) {
    guarded(path, [&, &path = path, &watched = watched] {
      if (!watched.isClaimed || watched.before.isAt(path, mostBytes()))
        return database_.run("DELETE FROM files WHERE step = ? AND path = ?", step_, path.string());
      const FileVersion after = FileVersion::at(path, origins_.count(path) != 0 ? 0 : mostBytes());
      storeRow(path, watched.before, after);
      written.push_back({path.string(), actionBetween(watched.before, after), watched.kept});
    });
    if (watched.before.exists())
      database_.run("DELETE FROM contents WHERE path = ?1 AND rowid NOT IN"
                    " (SELECT rowid FROM contents WHERE path = ?1 ORDER BY rowid DESC LIMIT ?2)",
                    path.string(), limits_.versions);
  }
  transaction.commit();
  return written;
}

void FileVersions::keepWritten(const Path& path, Hash content) {
  if (const Path file = fs::weakly_canonical(path);
      !isSwitchedOff() && FileVersion::at(file, mostBytes()).content == content && keepContent(file, file, content))
    save();
}

/// New files beside a writer's output that have similar names, but are not known to come from this step.
SkippedFiles FileVersions::unclaimedNewFiles() const {
  std::set<Path> folders;
  for (const Path& stem : writtenStems_)
    folders.insert(stem.parent_path());
  SkippedFiles found;
  std::error_code gone;
  for (const Path& folder : folders)
    for (const auto& entry : fs::directory_iterator(folder, gone)) {
      const auto stem = writtenStems_.upper_bound(entry.path());
      if (stem != writtenStems_.begin() && startsWith(entry.path().string(), std::prev(stem)->string()) &&
          watched_.count(entry.path()) == 0 && entry.is_regular_file(gone) && entry.last_write_time(gone) >= began_)
        found.push_back({entry.path().string(), "it was written while the step ran, but perhaps by another program"});
    }
  return found;
}

SkippedFiles FileVersions::revert() {
  SkippedFiles left = faults_;
  if (isSwitchedOff()) {
    for (const auto& [path, unused] : watched_)
      left.push_back({path.string(), "keeping file versions is switched off"});
    return left;
  }
  const SkippedFiles unclaimed = unclaimedNewFiles();
  const StepId scratch{-numberOf(step_)}; // A temporary step id, whose rows are deleted below.
  FileVersions undoing(database_, scratch, limits_);
  const SkippedFiles skipped = putFilesBack(undoing, {{step_, Direction::Backward}});
  Database::Transaction transaction(database_);
  database_.run("DELETE FROM files WHERE step = ?", scratch);
  std::set<Path> remaining;
  for (const SkippedFile& file : skipped)
    remaining.insert(file.path);
  for (const auto& [path, watched] : watched_)
    if (remaining.count(path) == 0)
      database_.run("DELETE FROM files WHERE step = ? AND path = ?", step_, path.string());
  transaction.commit();
  for (const SkippedFiles& files : {skipped, unclaimed})
    append(left, files);
  return left;
}

void copyWhole(const fs::path& from, const fs::path& to) {
  const fs::path partial = to.string() + ".paraview-mcp-part";
  try {
    fs::copy_file(from, partial, fs::copy_options::overwrite_existing);
    fs::rename(partial, to);
  } catch (const fs::filesystem_error&) {
    fs::remove(partial);
    throw;
  }
}

fs::path largeCopyOf(const Database& database, const std::string& path, Hash content) {
  return database.path().parent_path() / "large" / (path.empty() ? "" : fmt::format("{}_{}", hashOf(path), content));
}

std::optional<std::string> findContent(Database& database, const fs::path& path, Hash content) {
  if (std::string bytes = readFileIfThere(path); hashOf(bytes) == content)
    return bytes;
  auto row = database.query("SELECT data FROM contents WHERE path = ? AND id = ?", fs::weakly_canonical(path).string(),
                            content);
  return row.next() ? std::optional(unpack(row.text(0))) : std::nullopt;
}

std::string bytesAt(const fs::path& path) {
  return fs::is_symlink(path) ? fs::read_symlink(path).string() : readFile(path);
}

FileVersion FileVersion::at(const fs::path& path, std::uintmax_t mostBytes) {
  std::error_code absent;
  const fs::file_status status = fs::symlink_status(path, absent);
  const auto permissions = static_cast<std::int64_t>(status.permissions());
  if (fs::is_symlink(status))
    return {hashOf(bytesAt(path)), kLinkKind, 0};
  if (fs::is_directory(status))
    return {hashOf("folder"), kFolderKind | permissions, 0};
  if (!fs::is_regular_file(status))
    return {};
  const std::uintmax_t size = fs::file_size(path);
  const std::int64_t time = fs::last_write_time(path).time_since_epoch().count();
  const bool isRead = size <= mostBytes && mostBytes > 0;
  return {isRead ? hashOf(readFile(path)) : unreadContent(size, time), kRegularKind | permissions, time};
}

Hash FileVersion::unreadContent(std::uintmax_t size, std::int64_t time) {
  return hashOf(fmt::format("{}@{}", size, time));
}

bool FileVersion::isFolder() const {
  return (mode & kKindBits) == kFolderKind;
}

bool FileVersion::isLink() const {
  return (mode & kKindBits) == kLinkKind;
}

bool FileVersion::isAt(const fs::path& path, std::uintmax_t mostBytes) const {
  const FileVersion unread = at(path, 0);
  return (mode == 0 || mode == unread.mode) && (content == unread.content || content == at(path, mostBytes).content);
}

void FileVersion::write(const fs::path& path, const std::string& bytes) const {
  fs::create_directories(path.parent_path());
  if (isLink() || fs::is_symlink(path))
    fs::remove(path);
  if (isLink())
    return fs::create_symlink(bytes, path);
  if (fs::exists(path) && mode != 0)
    fs::permissions(path, fs::perms::owner_write, fs::perm_options::add);
  writeFile(path, bytes);
}

void FileVersion::applyModeAndTime(const fs::path& path) const {
  if (mode != 0 && !isLink())
    fs::permissions(path, static_cast<fs::perms>(mode & ~kKindBits));
  if (time != 0)
    fs::last_write_time(path, fs::file_time_type(fs::file_time_type::duration(time)));
}

} // namespace pvmcp
