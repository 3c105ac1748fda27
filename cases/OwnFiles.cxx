#include "cases/OwnFiles.h"

#include "common/Json.h"

namespace pvmcp {
namespace {

constexpr const char* kListOfOwnFiles = ".made.json";

using FileNames = std::set<std::string>;

fs::path draftOf(const fs::path& folder) {
  return folder.parent_path() / ("." + folder.filename().string() + ".study-draft");
}

/// A study may have come from someone else, so a name that leads out of its folder does not count.
FileNames ownFilesIn(const fs::path& folder) {
  FileNames names;
  const JsonValue list = JsonValue::parse(readFileIfThere(folder / kListOfOwnFiles), nullptr, false);
  for (const JsonValue& name : list.is_array() ? list : JsonValue::array())
    if (const fs::path path = fs::path(name.get<std::string>()).lexically_normal();
        path.is_relative() && !path.empty() && *path.begin() != "..")
      names.insert(path.generic_string());
  return names;
}

void listOwnFiles(const fs::path& folder, const FileNames& names) {
  fs::create_directories(folder);
  replaceFile(folder / kListOfOwnFiles, dump(names) + "\n");
}

} // namespace

fs::path makeDraftOf(const fs::path& folder) {
  fs::remove_all(draftOf(folder));
  fs::create_directories(draftOf(folder));
  return draftOf(folder);
}

void publishDraftOf(const fs::path& folder) {
  const fs::path draft = draftOf(folder);
  const FileNames old = ownFilesIn(folder);
  FileNames made;
  for (const auto& entry : fs::recursive_directory_iterator(draft))
    if (!fs::is_directory(entry.symlink_status()))
      made.insert(entry.path().lexically_relative(draft).generic_string());
  for (const std::string& name : made)
    if (old.count(name) == 0 && fs::exists(fs::symlink_status(folder / name)))
      throw std::runtime_error("the study did not make " + (folder / name).string() +
                               ", and will not overwrite it; move it away");

  FileNames both = old; // A study that is killed in between must still know all its files.
  both.insert(made.begin(), made.end());
  listOwnFiles(folder, both);
  for (const std::string& name : old)
    if (made.count(name) == 0)
      fs::remove(folder / name);
  Strings order(made.begin(), made.end());
  // A case counts as done once its record is there, so the record comes last.
  std::stable_partition(order.begin(), order.end(), [](const std::string& name) { return name != "case.json"; });
  for (const std::string& name : order) {
    fs::create_directories((folder / name).parent_path());
    fs::rename(draft / name, folder / name);
  }
  listOwnFiles(folder, made);
  fs::remove_all(draft);
}

void adoptFiles(const fs::path& folder, const Strings& names) {
  listOwnFiles(folder, {names.begin(), names.end()});
}

bool hasOwnFiles(const fs::path& folder) {
  return fs::exists(folder / kListOfOwnFiles);
}

} // namespace pvmcp
