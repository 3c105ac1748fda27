#include "history/files/FileVersion.h"

#include "common/Files.h"
#include "common/Text.h"

namespace pvmcp {
namespace {

constexpr std::int64_t kKindBits = 0170000;
constexpr std::int64_t kRegularKind = 0100000;
constexpr std::int64_t kFolderKind = 0040000;
constexpr std::int64_t kLinkKind = 0120000;

} // namespace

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
