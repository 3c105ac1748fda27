#include "data/Series.h"

#include "common/Files.h"

#include <algorithm>
#include <cctype>
#include <locale>
#include <sstream>

namespace pvmcp {
namespace {

bool matches(std::string_view name, std::string_view pattern) {
  const auto star = pattern.find('*');
  if (star == std::string_view::npos)
    return name == pattern;
  if (!startsWith(name, pattern.substr(0, star)))
    return false;
  for (std::size_t at = star; at <= name.size(); ++at)
    if (matches(name.substr(at), pattern.substr(star + 1)))
      return true;
  return false;
}

/// A name as its numbers, and the texts around them.
struct NumberedName {
  Strings texts{""};
  std::vector<double> numbers;

  explicit NumberedName(const fs::path& file) {
    // The digit in ".ex2" is no number, but that of "run.vtk.12" is.
    const std::string extension = file.extension().generic_string();
    const bool isNumbered = extension.size() > 1 && extension.find_first_not_of(".0123456789") == std::string::npos;
    const std::string name = (isNumbered ? file.filename() : file.stem()).generic_string();
    for (std::size_t at = 0; at < name.size();) {
      const std::size_t end = endOfNumber(name, at);
      if (end == at) {
        texts.back() += name[at++];
        continue;
      }
      std::istringstream digits(name.substr(at, end - at));
      digits.imbue(std::locale::classic());
      digits >> numbers.emplace_back();
      texts.emplace_back();
      at = end;
    }
    texts.back() += isNumbered ? "" : extension;
  }

  static std::size_t endOfNumber(const std::string& name, std::size_t start) {
    const auto pastDigits = [&](std::size_t from) {
      return std::min(name.find_first_not_of("0123456789", from), name.size());
    };
    // After a letter or a digit, a dash only separates.
    const bool hasSign =
        name[start] == '-' && (start == 0 || !std::isalnum(static_cast<unsigned char>(name[start - 1])));
    const std::size_t first = start + (hasSign ? 1 : 0);
    std::size_t end = pastDigits(first);
    if (end == first)
      return start;
    if (name.compare(end, 1, ".") == 0 && pastDigits(end + 1) > end + 1)
      end = pastDigits(end + 1);
    for (const char* exponent : {"e-", "e+", "E-", "E+"})
      if (name.compare(end, 2, exponent) == 0 && pastDigits(end + 2) > end + 2)
        return pastDigits(end + 2);
    return end;
  }
};

/// Those in which the last number differs or, where that leaves it alone, any number.
Strings siblingsOf(const std::string& name, const Strings& names) {
  const NumberedName own(name);
  Strings alike;
  Strings inStep;
  for (const std::string& other : names)
    if (const NumberedName sibling(other); sibling.texts == own.texts) {
      alike.push_back(other);
      if (own.numbers.empty() || std::equal(own.numbers.begin(), own.numbers.end() - 1, sibling.numbers.begin()))
        inStep.push_back(other);
    }
  return inStep.size() > 1 ? inStep : alike;
}

/// The paths that a pattern matches, with the stars in any of its parts. Each folder's names are ordered by number.
Strings pathsMatching(DataFiles& server, const fs::path& pattern) {
  if (!contains(pattern.string(), "*"))
    return server.fileExists(pattern.generic_string()) ? Strings{pattern.generic_string()} : Strings();
  Strings paths;
  for (const std::string& folder : pathsMatching(server, pattern.parent_path())) {
    Strings names = server.listFolder(folder);
    std::stable_sort(names.begin(), names.end(), [](const std::string& a, const std::string& b) {
      return NumberedName(a + ".x").numbers < NumberedName(b + ".x").numbers;
    });
    for (const std::string& name : names)
      if (matches(name, pattern.filename().generic_string()))
        paths.push_back((fs::path(folder) / name).generic_string());
  }
  return paths;
}

Strings filesInFolders(DataFiles& server, const fs::path& pattern, Strings& notes) {
  Strings files = pathsMatching(server, pattern);
  if (files.empty())
    throw std::invalid_argument("no file matches " + pattern.string());
  if (files.size() > 1)
    notes.push_back("These files of several folders are opened as one series, in this order: " + listed(files, 12) +
                    ".");
  return files;
}

} // namespace

Strings filesMeantBy(DataFiles& server, const std::string& given, bool isSeries, Strings& notes) {
  fs::path path = server.isLocal() ? fs::absolute(expandUser(given)).lexically_normal() : fs::path(given);
  path = path.has_filename() ? path : path.parent_path();
  const bool exists = server.fileExists(path.generic_string());
  if (exists && !isSeries)
    return {path.string()};

  if (const std::string folder = path.parent_path().string();
      !exists && contains(folder, "*") && std::count(given.begin(), given.end(), '*') <= 4)
    return filesInFolders(server, path, notes);

  const Strings names = server.listFolder(path.parent_path().generic_string());
  const std::string name = path.filename().generic_string();
  Strings found = exists ? siblingsOf(name, names) : Strings();
  if (!exists && std::count(name.begin(), name.end(), '*') <= 4)
    std::copy_if(names.begin(), names.end(), std::back_inserter(found),
                 [&](const std::string& other) { return matches(other, name); });
  if (found.empty()) {
    const Strings similar = closest(name, names);
    throw std::invalid_argument("there is no file " + path.string() +
                                (!similar.empty() ? "; did you mean " + join(similar, " or ") + "?"
                                 : names.empty()  ? "; its folder is missing or empty"
                                                  : "; the folder has " + listed(names, 15)));
  }

  Strings leftOut;
  for (const std::string& other : exists ? names : Strings())
    if (fs::path(other).extension() == path.extension() && !std::binary_search(found.begin(), found.end(), other))
      leftOut.push_back(other);
  if (!leftOut.empty() || (exists && found.size() == 1))
    notes.push_back(fmt::format("The series has {}.{}", counted(found.size(), "file"),
                                leftOut.empty() ? ""
                                                : " Left out, since they are named otherwise: " + listed(leftOut, 5) +
                                                      ". A pattern with * takes them."));

  std::vector<std::pair<std::vector<double>, std::string>> ordered;
  for (const std::string& file : found)
    ordered.emplace_back(NumberedName(file).numbers, file);
  std::sort(ordered.begin(), ordered.end());
  Strings files;
  for (const auto& [numbers, file] : ordered)
    files.push_back((path.parent_path() / file).generic_string());
  return files;
}

std::string nameOfSeries(const Strings& files) {
  const NumberedName first(files.front());
  const NumberedName last(files.back());
  if (files.size() == 1 || first.numbers.empty() ||
      fs::path(files.front()).filename() == fs::path(files.back()).filename())
    return fs::path(files.front()).filename().generic_string();
  // Numbers that stay the same are spelt as they are, up to the first that does not.
  const std::string name = fs::path(files.front()).filename().generic_string();
  std::size_t same =
      std::mismatch(first.numbers.begin(), first.numbers.end() - 1, last.numbers.begin(), last.numbers.end()).first -
      first.numbers.begin();
  std::size_t at = 0;
  for (std::size_t i = 0; i < same; ++i)
    at = NumberedName::endOfNumber(name, at + first.texts[i].size());
  return name.substr(0, at) + join({first.texts.begin() + static_cast<std::ptrdiff_t>(same), first.texts.end()}, "*");
}

} // namespace pvmcp
