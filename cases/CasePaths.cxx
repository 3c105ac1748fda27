#include "cases/CasePaths.h"

#include "history/files/Pieces.h"

#include <regex>

namespace pvmcp {
namespace {

/// With each number padded, so that run_9 comes before run_10.
std::string sortKeyOf(const std::string& name) {
  constexpr std::size_t kWidth = 20;
  std::string key;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
    const bool isFraction = at > 1 && name[at - 1] == '.' && std::isdigit(static_cast<unsigned char>(name[at - 2]));
    key += std::string(digits == 0 || isFraction ? 0 : kWidth - std::min(digits, kWidth), '0');
    key += name.substr(at, std::max<std::size_t>(digits, 1));
    at += std::max<std::size_t>(digits, 1);
  }
  return key;
}

Strings namesIn(const fs::path& folder) {
  std::map<std::string, std::string> sorted;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent))
    if (const std::string name = entry.path().filename().string(); !startsWith(name, "."))
      sorted[sortKeyOf(name) + name] = name;
  Strings names;
  for (const auto& [key, name] : sorted)
    names.push_back(name);
  return names;
}

std::regex regexOf(const std::string& pattern) {
  std::string text;
  for (const char c : pattern)
    text += c == '*'   ? ".*"
            : c == '?' ? "."
                       : (contains(R"(\^$.|+(){})", std::string(1, c)) ? "\\" : "") + std::string(1, c);
  try {
    return std::regex(text);
  } catch (const std::regex_error&) {
    throw std::invalid_argument("the brackets in '" + pattern + "' are not a set of characters, such as [0-4]");
  }
}

std::string lastParts(const fs::path& path, int count) {
  return count == 1 || !path.parent_path().has_filename()
             ? path.filename().string()
             : lastParts(path.parent_path(), count - 1) + "/" + path.filename().string();
}

} // namespace

std::string plainPath(const std::string& path) {
  const fs::path whole = fs::absolute(expandUser(path)).lexically_normal();
  return (whole.has_filename() ? whole : whole.parent_path()).string();
}

bool isWithin(const std::string& path, const std::string& folderOrFile) {
  return path == folderOrFile || startsWith(path, (fs::path(folderOrFile) / "").string());
}

Strings expandPattern(const std::string& pattern) {
  const fs::path whole = plainPath(pattern);
  if (fs::exists(whole) || whole.string().find_first_of("*?[") == std::string::npos)
    return {whole.string()};
  std::vector<fs::path> found{whole.root_path()};
  for (const fs::path& part : whole.relative_path()) {
    const std::regex wanted = regexOf(part.string());
    std::vector<fs::path> deeper;
    for (const fs::path& folder : found) {
      if (std::error_code absent; fs::exists(folder / part, absent))
        deeper.push_back(folder / part);
      else if (part.string().find_first_of("*?[") != std::string::npos)
        for (const std::string& name : namesIn(folder))
          if (std::regex_match(name, wanted))
            deeper.push_back(folder / name);
    }
    found = std::move(deeper);
  }
  Strings paths;
  for (const fs::path& path : found)
    if (!endsWith(pattern, "/") || fs::is_directory(path))
      paths.push_back(path.string());
  return paths;
}

void addCases(Study& study, const Strings& patterns) {
  std::set<std::string> known;
  std::set<std::string> taken;
  for (const Case& one : study.cases) {
    known.insert(one.path);
    taken.insert(one.name);
  }
  Strings added;
  for (const std::string& pattern : patterns) {
    const Strings paths = expandPattern(pattern);
    if (paths.empty())
      throw std::invalid_argument("no file or folder matches " + pattern);
    for (const std::string& path : paths) {
      // A pattern such as runs/* also matches notes and studies that lie among the cases.
      const bool isStray =
          paths.size() > 1 && (fs::exists(fs::path(path) / "study.json") || path == study.folder.string() ||
                               (fs::is_directory(study.like) && !fs::is_directory(path)));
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
  const bool goByFolders = known.size() > 1 && std::all_of(known.begin(), known.end(), isNamedLikeTheFirst);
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
}

std::string findOriginal(const Strings& filesRead, const std::vector<Case>& cases) {
  std::set<std::string> found;
  for (const Case& one : cases)
    if (std::any_of(filesRead.begin(), filesRead.end(),
                    [&](const std::string& file) { return isWithin(file, one.path); }))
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
  Strings names = folder.empty() ? Strings() : namesIn(folder);
  for (const std::string& name : Strings(names))
    append(names, namesIn(folder / name));
  return hashOf(join(names, "/"));
}

} // namespace pvmcp
