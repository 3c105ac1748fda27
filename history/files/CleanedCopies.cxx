#include "history/files/CleanedCopies.h"

#include "common/Files.h"
#include "common/Text.h"
#include "common/platform/Platform.h"

namespace pvmcp {
namespace {

constexpr const char* kOriginalNote = ".original.json";

fs::path folderOfCopies() {
  return homeFolder() / "tables";
}

} // namespace

std::string keepCleanedCopy(const std::string& name, const std::string& content, const Original& original) {
  const Hash identity = hashOf(fmt::format("{} {} {}", hashOf(content), original.path, original.decimal));
  const fs::path folder = folderOfCopies() / std::to_string(static_cast<std::uint64_t>(identity));
  platform::makePrivateFolder(folder);
  if (!fs::exists(folder / name))
    platform::writePrivateFile(folder / name, content);
  platform::writePrivateFile(folder / kOriginalNote, dump(original));
  return (folder / name).string();
}

bool isCleanedCopy(const std::string& path) {
  return startsWith(path, folderOfCopies().string());
}

std::optional<Original> originalOf(const std::string& path) {
  const std::string note = isCleanedCopy(path) ? readFileIfThere(fs::path(path).parent_path() / kOriginalNote) : "";
  return note.empty() ? std::nullopt : std::optional(JsonValue::parse(note).get<Original>());
}

} // namespace pvmcp
