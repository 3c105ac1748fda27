#include "cases/CasePaths.h"

#include "history/files/Pieces.h"

namespace pvmcp {
namespace {

std::string lastParts(const fs::path& path, int count) {
  return count == 1 || !path.parent_path().has_filename()
             ? path.filename().string()
             : lastParts(path.parent_path(), count - 1) + "/" + path.filename().string();
}

} // namespace

bool isWithin(const std::string& path, const std::string& folderOrFile) {
  return path == folderOrFile || startsWith(path, (fs::path(folderOrFile) / "").string());
}

Strings addCases(Study& study, const Strings& patterns) {
  std::set<std::string> known;
  std::set<std::string> taken;
  for (const Case& one : study.cases) {
    known.insert(one.path);
    taken.insert(one.name);
  }
  Strings added;
  Strings strays;
  for (const std::string& pattern : patterns) {
    const Strings paths = expandPattern(pattern);
    if (paths.empty())
      throw std::invalid_argument("no file or folder matches " + pattern);
    for (const std::string& path : paths) {
      // A pattern such as runs/* also matches notes and studies that lie among the cases.
      const bool isStray =
          paths.size() > 1 && (fs::exists(fs::path(path) / "study.json") || path == study.folder.string() ||
                               (fs::is_directory(study.like) && !fs::is_directory(path)));
      if (isStray && !fs::is_directory(path))
        strays.push_back(fs::path(path).filename().string());
      if (!isStray && known.insert(path).second)
        added.push_back(path);
    }
  }
  if (known.size() > kMostCases)
    throw std::invalid_argument(
        fmt::format("that is {} cases, and a study takes at most {}; split them up", known.size(), kMostCases));

  const auto isNamedLikeTheFirst = [&](const std::string& path) {
    return fs::path(path).filename() == fs::path(*known.begin()).filename();
  };
  const bool goByFolders = known.size() > 1 && allOf(known, isNamedLikeTheFirst);
  const auto named = [&](const std::string& path) {
    return goByFolders ? fs::path(path).parent_path() : fs::path(path);
  };
  std::map<std::string, int> uses;
  for (const std::string& path : known) {
    const fs::path whole = named(path);
    for (int count = 1; count < std::distance(whole.begin(), whole.end()); ++count)
      ++uses[lastParts(whole, count)];
  }
  for (const std::string& path : added) {
    std::string name = path;
    const fs::path whole = named(path);
    for (auto count = static_cast<int>(std::distance(whole.begin(), whole.end())) - 1; count > 0; --count)
      if (const std::string end = lastParts(whole, count); uses[end] == 1 && taken.count(end) == 0)
        name = end;
    study.cases.push_back({name, path});
  }
  return strays.empty()
             ? Strings()
             : Strings{"These are no folders, as the original is, and were left out: " + listed(strays, 8) + "."};
}

std::string findOriginal(const Strings& filesRead, const std::vector<Case>& cases) {
  std::set<std::string> found;
  for (const Case& one : cases)
    if (anyOf(filesRead, [&](const std::string& file) { return isWithin(file, one.path); }))
      found.insert(one.path);
  const fs::path sample = cases.at(0).path;
  for (const fs::path file : found.empty() ? filesRead : Strings()) {
    if (!fs::is_directory(sample)) {
      if (file.extension() == sample.extension() || filesRead.size() == 1)
        found.insert(file.string());
      continue;
    }
    // Of the folders around the file, the one from which the same path leads to a file of the sample.
    fs::path folder = foamCaseOf(file).empty() ? file.parent_path() : foamCaseOf(file);
    for (fs::path outer = folder; outer.has_filename(); outer = outer.parent_path())
      if (outer.parent_path() == sample.parent_path() || fs::exists(sample / file.lexically_relative(outer))) {
        folder = outer;
        break;
      }
    found.insert(folder.string());
    break;
  }
  if (found.size() != 1)
    throw std::invalid_argument(fmt::format("pass `like`, the case that the task was done for. It read {}",
                                            filesRead.empty() ? "no data file" : listed(filesRead, 6)));
  return *found.begin();
}

std::string patternForCasesIn(const std::string& folder, const Strings& filesRead) {
  const fs::path read = filesRead.empty() ? "" : filesRead[0];
  bool hasFilesOfItsKind = false;
  bool hasCaseFolders = false;
  for (const std::string& name : namesIn(folder)) {
    const fs::path path = fs::path(folder) / name;
    hasFilesOfItsKind = hasFilesOfItsKind || (path.extension() == read.extension() && !fs::is_directory(path));
    hasCaseFolders = hasCaseFolders || (fs::is_directory(path) && fs::exists(path / read.filename()));
  }
  return folder + (hasFilesOfItsKind && !hasCaseFolders ? "/*" + read.extension().string() : "/*/");
}

fs::path homeOf(const std::string& casePath) {
  return fs::is_directory(casePath) ? fs::path(casePath) : fs::path(casePath).parent_path();
}

std::vector<std::pair<std::string, std::string>> counterpartNames(const std::string& like,
                                                                  const std::string& casePath) {
  const fs::path original = like;
  const fs::path other = casePath;
  std::vector<std::pair<std::string, std::string>> pairs;
  for (const auto& [old, now] : {std::pair(original.filename(), other.filename()),
                                 {original.stem(), other.stem()},
                                 {homeOf(like).filename(), homeOf(casePath).filename()}})
    if (old != now)
      pairs.emplace_back(old.string(), now.string());
  return pairs;
}

Hash listingOf(const std::string& casePath) {
  const fs::path folder = fs::is_directory(casePath) ? fs::path(casePath) : foamCaseOf(casePath);
  std::set<std::string> entries;
  std::error_code unreadable;
  for (const auto& entry :
       fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied, unreadable))
    if (const auto status = platform::statusOf(entry.path()); status && status->isReadableFile)
      entries.insert(fmt::format("{} {} {}.{}", entry.path().string().substr(folder.string().size()), status->size,
                                 status->seconds, status->nanoseconds));
  return hashOf(join({entries.begin(), entries.end()}, "\n"));
}

} // namespace pvmcp
