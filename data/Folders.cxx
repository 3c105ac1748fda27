#include "data/Folders.h"

#include "data/Cells.h"
#include "data/Formats.h"
#include "data/Series.h"
#include "history/files/Pieces.h"

#include <regex>
#include <set>

namespace pvmcp {
namespace {

Strings timesIn(DataFiles& server, const fs::path& folder) {
  Strings names = server.listFolder(folder.generic_string());
  names.erase(std::remove_if(names.begin(), names.end(),
                             [](const std::string& name) { return !asNumber(name, '.') || name == "0"; }),
              names.end());
  return names;
}

} // namespace

std::string entryOfFolder(DataFiles& server, const fs::path& folder) {
  const Strings names = server.listFolder(folder.generic_string());
  Strings indexes;
  std::set<std::string> shapes;
  Strings data;
  for (const std::string& name : names) {
    if (mayHavePieces(name) && !startsWith(fs::path(name).extension().string(), ".pvt"))
      indexes.push_back(name);
    if (!startsWith(name, ".") && fs::path(name).has_extension() &&
        !contains(".md .log .txt .py .sh ", fs::path(name).extension().string() + " ")) {
      shapes.insert(withoutNumbers(name));
      data.push_back((folder / name).generic_string());
    }
  }
  if (indexes.size() == 1)
    return (folder / indexes[0]).generic_string();
  if (std::string control = (folder / "system" / "controlDict").generic_string(); server.fileExists(control))
    return control;
  // The reader only needs the name of something in the case's folder.
  if (server.fileExists((folder / "constant" / "polyMesh").generic_string()))
    return (folder / "constant").generic_string();
  if (folder.has_extension() && !server.readersFor(folder.generic_string(), "").empty())
    return folder.string();
  if (shapes.size() == 1)
    return (folder / (data.size() == 1 ? nameOfSeries(data) : replaced(*shapes.begin(), "#", "*"))).generic_string();
  throw std::invalid_argument(fmt::format("{} is a folder that is neither one case nor one series. Open one of: {}",
                                          folder.string(), listed(indexes.empty() ? names : indexes, 20)));
}

fs::path foamCaseOf(const fs::path& file) {
  if (file.filename() == "controlDict")
    return file.parent_path().parent_path();
  return file.filename() == "constant" || lowerCase(file.extension().string()) == ".foam" ? file.parent_path()
                                                                                          : fs::path();
}

Strings notesOnFoamCase(DataFiles& server, const fs::path& folder) {
  static const std::regex kinematic(R"(dimensions\s*\[\s*0 2 -2 0 0)");
  const Strings times = timesIn(server, folder);
  if (times.empty())
    return {};
  const auto isEarlier = [](const std::string& a, const std::string& b) {
    return JsonValue::parse(a, nullptr, false) < JsonValue::parse(b, nullptr, false);
  };
  const std::string last = *std::max_element(times.begin(), times.end(), isEarlier);
  Strings notes;
  if (times.size() > 1)
    notes.push_back("The last time is " + last + "; `GetAnimationScene().GoToLast()` goes there.");
  const std::string first = *std::min_element(times.begin(), times.end(), isEarlier);
  if (first != last && server.listFolder((folder / first).generic_string()) == Strings{"polyMesh"})
    notes.push_back(fmt::format("The time {} has only a mesh. The last has: {}.", first,
                                listed(server.listFolder((folder / last).generic_string()), 20)));
  if (const fs::path pressure = folder / last / "p";
      server.isLocal() && fs::is_regular_file(pressure) && std::regex_search(headOf(pressure).bytes, kinematic))
    notes.emplace_back("p is kinematic, in m²/s². Multiply it by the density for Pa.");
  return notes;
}

Strings warningsAboutFoamCase(DataFiles& server, const fs::path& folder) {
  const Strings whole = timesIn(server, folder);
  for (const std::string& name : server.listFolder(folder.generic_string()))
    if (const Strings times = startsWith(name, "processors") ? timesIn(server, folder / name) : Strings();
        !std::includes(whole.begin(), whole.end(), times.begin(), times.end()))
      return {fmt::format("The results for the times {} are collated in {}, which ParaView cannot read. They must be "
                          "reconstructed first, with reconstructPar.",
                          listed(times, 5), name)};
  return {};
}

bool isDicomFolder(DataFiles& server, const fs::path& folder) {
  constexpr std::size_t kPreamble = 128;
  constexpr std::size_t kMostTried = 5;
  const Strings names = server.listFolder(folder.generic_string());
  for (std::size_t i = 0; i < std::min(names.size(), kMostTried); ++i) {
    const FileHead head =
        server.isLocal() && fs::is_regular_file(folder / names[i]) ? headOf(folder / names[i]) : FileHead{names[i]};
    if (head.hasExtension(".dcm") ||
        (head.bytes.size() > kPreamble && startsWith(head.bytes.substr(kPreamble), "DICM")))
      return true;
  }
  return false;
}

JsonValue propertiesOfFoamCase(DataFiles& server, const fs::path& folder, Strings& notes) {
  const Strings whole = timesIn(server, folder);
  const Strings decomposed = timesIn(server, folder / "processor0");
  const auto onlyIn = [](const Strings& times, const Strings& others) {
    Strings only;
    std::set_difference(times.begin(), times.end(), others.begin(), others.end(), std::back_inserter(only));
    return only;
  };
  if (onlyIn(decomposed, whole).empty())
    return JsonValue::object();
  notes.push_back("The case is read from its processor folders, which alone have the times " +
                  listed(onlyIn(decomposed, whole), 5) + ".");
  if (const Strings leftOut = onlyIn(whole, decomposed); !leftOut.empty())
    notes.back() +=
        " That leaves out " + listed(leftOut, 5) + R"(, which the properties {"CaseType": "Reconstructed Case"} give.)";
  return {{"CaseType", "Decomposed Case"}};
}

} // namespace pvmcp
