#include "history/files/Patterns.h"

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

void addFoldersWithin(const fs::path& folder, std::vector<fs::path>& found) {
  found.push_back(folder);
  for (const std::string& name : namesIn(folder))
    if (std::error_code absent; fs::is_directory(fs::symlink_status(folder / name, absent)))
      addFoldersWithin(folder / name, found);
}

} // namespace

std::string plainPath(const std::string& path) {
  const fs::path whole = fs::absolute(expandUser(path)).lexically_normal();
  return (whole.has_filename() ? whole : whole.parent_path()).string();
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

Strings expandPattern(const std::string& pattern) {
  const fs::path whole = plainPath(pattern);
  if (fs::exists(whole) || whole.string().find_first_of("*?[") == std::string::npos)
    return {whole.string()};
  std::vector<fs::path> found{whole.root_path()};
  for (const fs::path& part : whole.relative_path()) {
    const std::regex wanted = regexOf(part.string());
    std::vector<fs::path> deeper;
    for (const fs::path& folder : found) {
      if (part == "**")
        addFoldersWithin(folder, deeper);
      else if (std::error_code absent; fs::exists(folder / part, absent))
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

} // namespace pvmcp
