#include "bridge/data/Opening.h"

#include "common/Files.h"
#include "common/platform/Platform.h"
#include "scene/PythonText.h"

#include <algorithm>

namespace pvmcp {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::uintmax_t kLargestCheckedTable = 512U << 20U;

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

/// Sorts "a9" before "a10".
std::string naturalKey(const std::string& name) {
  std::string key;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t digits = std::min(name.find_first_not_of(kDigits, at), name.size()) - at;
    key += digits == 0 ? name.substr(at, 1)
                       : std::string(20 - std::min<std::size_t>(digits, 20), '0') + name.substr(at, digits);
    at += std::max<std::size_t>(digits, 1);
  }
  return key;
}

/// The name with the last number of its stem made a star.
std::string seriesPattern(const fs::path& file) {
  const std::string stem = file.stem().string();
  const auto last = stem.find_last_of(kDigits);
  if (last == std::string::npos)
    return file.filename().string();
  return stem.substr(0, stem.find_last_not_of(kDigits, last) + 1) + "*" + stem.substr(last + 1) +
         file.extension().string();
}

Strings expand(DataFiles& server, const std::string& given, bool series) {
  const fs::path path = server.isLocal() ? fs::absolute(expandUser(given)).lexically_normal() : fs::path(given);
  const bool exists = server.fileExists(path);
  if (exists && !series)
    return {path};
  const Strings names = server.listFolder(path.parent_path());
  const std::string name = path.filename().string();
  Strings found;
  for (const std::string& other : names)
    if (exists ? seriesPattern(other) == seriesPattern(path)
               : std::count(name.begin(), name.end(), '*') <= 4 && matches(other, name))
      found.push_back(path.parent_path() / other);
  if (found.empty()) {
    const Strings similar = closest(name, names);
    throw std::invalid_argument("there is no file " + path.string() +
                                (!similar.empty() ? "; did you mean " + join(similar, " or ") + "?"
                                 : names.empty()  ? "; its folder is missing or empty"
                                                  : "; the folder has " + listed(names, 15)));
  }
  std::sort(found.begin(), found.end(),
            [](const std::string& a, const std::string& b) { return naturalKey(a) < naturalKey(b); });
  return found;
}

/// The file itself if CSVReader takes it as it is, else a cleaned copy that stays for later restores.
std::string readableTable(const std::string& path, DecimalMark decimal, Strings& notes) {
  if (fs::file_size(path) > kLargestCheckedTable) {
    notes.push_back(path + " is too large to check, and is read as a plain comma-separated table.");
    return path;
  }
  CleanTable table;
  try {
    table = cleanTable(readFile(path), decimal);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(path + ": " + error.what());
  }
  if (table.repairs.empty())
    return path;
  const fs::path folder = homeFolder() / "tables" / std::to_string(static_cast<std::uint64_t>(hashOf(table.csv)));
  const fs::path copy = folder / fs::path(path).filename().replace_extension(".csv");
  platform::makePrivateFolder(folder);
  if (!fs::exists(copy))
    platform::writePrivateFile(copy, table.csv);
  if (notes.size() < 3)
    notes.push_back(path + " is read through a cleaned copy (" + join(table.repairs, "; ") +
                    "). Open it again if it changes.");
  return copy;
}

} // namespace

Opening planOpening(const OpenRequest& request, DataFiles& server, const Strings& taken) {
  Strings files;
  for (const std::string& path : request.paths)
    for (std::string& file : expand(server, path, request.isSeries))
      files.push_back(std::move(file));

  Opening opening;
  const fs::path first = files.front();
  const std::string name = files.size() > 1 ? seriesPattern(first) : first.filename().string();
  opening.name = name;
  for (int number = 2; std::count(taken.begin(), taken.end(), opening.name) != 0; ++number)
    opening.name = fmt::format("{} ({})", name, number);

  const std::string extension = lowerCase(first.extension().string());
  const bool isTable = extension == ".csv" || extension == ".tsv" || extension == ".txt" || extension == ".tab";
  if (isTable && server.isLocal())
    for (std::string& file : files)
      file = readableTable(file, request.decimal, opening.notes);
  else if (isTable)
    opening.notes.emplace_back("A table on a remote server is not checked or cleaned; look at its columns.");

  const ReaderNames reader = isTable ? ReaderNames{"CSVReader", "FileName"} : server.readerFor(first);
  opening.code = fmt::format(
      "reader = {}(registrationName={}, {}={})\n"
      "GetAnimationScene().UpdateAnimationUsingDataTimeSteps()\nreader.UpdatePipeline(GetTimeKeeper().Time)\n",
      reader.function, pythonLiteral(opening.name), reader.fileProperty,
      pythonLiteral(files.size() == 1 ? JsonValue(files[0]) : JsonValue(files)));
  if (request.shows.value_or(!isTable))
    opening.code += "display = Show(reader, GetActiveViewOrCreate('RenderView'))\nResetCamera()\n";
  return opening;
}

} // namespace pvmcp
