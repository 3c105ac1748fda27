#include "history/files/CleanedCopies.h"

#include "common/Files.h"
#include "common/platform/Platform.h"
#include "history/files/LocalFiles.h"

namespace pvmcp {
namespace {

fs::path noteAbout(const fs::path& copy) {
  return folderOfCopies() / copy.parent_path().filename() / ".original.json";
}

} // namespace

fs::path folderOfCopies() {
  return homeFolder() / "tables";
}

void noteCleanedCopy(const JsonValue& copy) {
  constexpr std::int64_t kSecond = 1'000'000'000;
  const std::string original = copy.at("original");
  const std::int64_t modified = copy.at("modified_ns");
  FileStamp stamp{{copy.at("size"), modified / kSecond, modified % kSecond}};
  // The content counts only if it is still what was copied. A solver may be writing the file.
  std::int64_t bytesToRead = LocalFiles::kBytesReadForAReader;
  if (const std::optional<FileStamp> now = LocalFiles().stamp(original, bytesToRead);
      now && now->file.isSameFileAs(stamp.file))
    stamp = *now;
  const fs::path note = noteAbout(textOf(copy, "copy"));
  platform::makePrivateFolder(note.parent_path());
  writePrivateFile(note, dump(Original{original, toJson(stamp), copy.at("decimal")}));
}

bool isCleanedCopy(const std::string& path) {
  return startsWith(path, folderOfCopies().string());
}

std::optional<Original> originalOf(const std::string& path) {
  const bool mayBeCopy = fs::path(path).parent_path().parent_path().filename() == folderOfCopies().filename();
  const std::string note = mayBeCopy ? readFileIfThere(noteAbout(path)) : "";
  return note.empty() ? std::nullopt : std::optional(JsonValue::parse(note).get<Original>());
}

} // namespace pvmcp
