#include "history/files/Pieces.h"

#include "common/Files.h"
#include "common/Json.h"
#include "common/Text.h"
#include "history/files/Patterns.h"

#include <pugixml.hpp>

#include <fstream>
#include <iterator>
#include <sstream>

namespace pvmcp {
namespace {

constexpr std::size_t kMostPieces = 50'000;
constexpr std::size_t kLongestHeader = 1U << 20U;

using PieceNames = Strings (*)(const fs::path&);

Strings piecesInVtkXml(const fs::path& file) {
  pugi::xml_document document;
  document.load_file(file.c_str());
  Strings names;
  for (const pugi::xpath_node& found : document.select_nodes("//@file | //Piece/@Source | //Piece/@fileName"))
    names.emplace_back(found.attribute().value());
  return names;
}

/// pugixml leaves the entities that a document declares as they are.
std::string withEntities(std::string text, const std::string& doctype) {
  const Strings parts = split(replaced(doctype, "'", "\""), '"');
  for (std::size_t i = 0; i + 1 < parts.size(); i += 2)
    if (const std::size_t start = parts[i].rfind("<!ENTITY"); start != std::string::npos)
      text = replaced(text, "&" + trimmed(parts[i].substr(start + std::string_view("<!ENTITY").size())) + ";",
                      parts[i + 1]);
  return text;
}

Strings piecesInXdmf(const fs::path& file) {
  pugi::xml_document document;
  document.load_file(file.c_str(), pugi::parse_default | pugi::parse_doctype);
  const std::string doctype =
      document.find_child([](pugi::xml_node node) { return node.type() == pugi::node_doctype; }).value();
  Strings names;
  for (const pugi::xpath_node& found :
       document.select_nodes("//DataItem[(@Format='HDF' or @Format='Binary') and not(@Reference)]")) {
    const std::string place = trimmed(withEntities(found.node().text().get(), doctype)); // "heavy.h5:/group/array"
    if (!contains(place, "&")) // That entity is declared in another file.
      names.push_back(place.substr(0, place.rfind(':')));
  }
  for (const pugi::xpath_node& found : document.select_nodes("//@href"))
    names.emplace_back(found.attribute().value());
  return names;
}

Strings piecesInJson(const fs::path& file) {
  const JsonValue document = JsonValue::parse(std::ifstream(file), nullptr, false);
  Strings names;
  for (const JsonValue& entry : member(document, "files"))
    names.push_back(textOf(entry, "name"));
  for (const char* part : {"buffers", "images"})
    for (const JsonValue& entry : member(document, part))
      if (!startsWith(textOf(entry, "uri"), "data:"))
        names.push_back(textOf(entry, "uri"));
  return names;
}

std::string pieceInLine(const std::string& line) {
  for (const char* key : {"ElementDataFile", "data file:", "datafile:", "DATA_FILE:"}) // Such a name may have spaces.
    if (startsWith(line, key))
      return trimmed(line.substr(line.find_first_of("=:") + 1));
  for (const char* key : {"model:", "scalar per ", "vector per "})
    if (startsWith(line, key))
      return line.substr(line.find_last_of(" \t") + 1);
  return "";
}

/// These formats differ, but each names its pieces as words, with a star for each digit of a number.
Strings piecesInHeader(const fs::path& file) {
  std::string header(kLongestHeader, '\0');
  header.resize(static_cast<std::size_t>(
      std::ifstream(file, std::ios::binary).read(header.data(), static_cast<std::streamsize>(header.size())).gcount()));
  std::istringstream stream(header);
  std::error_code unreadable;
  Strings names;
  for (const std::string& line : split(header.substr(0, header.find('\0')), '\n'))
    if (std::string name = pieceInLine(trimmed(line));
        contains(name, ".") && name.find_first_of("*%\"") == std::string::npos)
      names.push_back(std::move(name)); // It is listed even if it is missing.
  for (const std::string& word : std::set<std::string>(std::istream_iterator<std::string>(stream), {})) {
    if (fs::is_regular_file(file.parent_path() / word, unreadable))
      names.push_back(word);
    if (!contains(word, "*"))
      continue;
    for (const auto& entry : fs::directory_iterator((file.parent_path() / word).parent_path(), unreadable)) {
      const std::string name = fs::path(word).replace_filename(entry.path().filename()).string();
      if (std::equal(word.begin(), word.end(), name.begin(), name.end(),
                     [](char a, char b) { return a == '*' || a == b; }))
        names.push_back(name);
    }
  }
  return names;
}

bool isTime(const std::string& name) {
  return name.find_first_not_of("0123456789.e+-") == std::string::npos;
}

/// The mesh, the properties, and the fields of each time.
Strings piecesOfFoamCase(const fs::path& file) {
  std::error_code unreadable;
  Strings names;
  for (const auto& folder : fs::directory_iterator(foamCaseOf(file), unreadable)) {
    const std::string name = folder.path().filename().string();
    if (name == "constant" || startsWith(name, "processor") || isTime(name))
      for (const auto& entry : fs::recursive_directory_iterator(folder, unreadable))
        if (entry.is_regular_file(unreadable) && names.size() < kMostPieces)
          names.push_back(entry.path().lexically_relative(file.parent_path()).string());
  }
  return names;
}

/// A restart of run.e is run.e-s002, or run.e-s.0002.
Strings restartsOfExodusFile(const fs::path& file) {
  const std::string start = file.filename().string() + "-s";
  return filtered(namesIn(file.parent_path()), [&](const std::string& name) { return startsWith(name, start); });
}

PieceNames pieceReaderFor(const fs::path& file) {
  if (std::error_code unreadable;
      file.filename() == "controlDict" || (file.filename() == "constant" && fs::exists(file / "polyMesh", unreadable)))
    return piecesOfFoamCase;
  const std::string extension = lowerCase(file.extension().string()) + " ";
  const std::array<std::pair<const char*, PieceNames>, 6> formats{
      {{".pvd .vtm .vtmb .vtpc .vtpd .vthb .vth .pvtu .pvtp .pvti .pvtr .pvts .pvtt .pvtk .phtg ", piecesInVtkXml},
       {".xdmf .xmf .xdmf2 .xmf2 .xdmf3 .xmf3 ", piecesInXdmf},
       {".series .gltf ", piecesInJson},
       {".case .encas .sos .mhd .nhdr .visit .bov ", piecesInHeader},
       {".e .exo .ex2 .exoii ", restartsOfExodusFile},
       {".foam ", piecesOfFoamCase}}};
  for (const auto& [extensions, reader] : formats)
    if (file.has_extension() && contains(extensions, extension))
      return reader;
  return nullptr;
}

void collectPieces(const fs::path& file, std::set<fs::path>& found) {
  const PieceNames reader = pieceReaderFor(file);
  for (const std::string& name : reader ? reader(file) : Strings())
    if (const fs::path piece = (file.parent_path() / name).lexically_normal();
        !name.empty() && isUtf8(name) && found.size() < kMostPieces && found.insert(piece).second)
      collectPieces(piece, found);
}

} // namespace

bool mayHavePieces(const fs::path& file) {
  return pieceReaderFor(file) != nullptr;
}

fs::path foamCaseOf(const fs::path& file) {
  if (file.filename() == "controlDict")
    return file.parent_path().parent_path();
  const bool isInCase = file.filename() == "constant" || lowerCase(file.extension().string()) == ".foam";
  return isInCase ? file.parent_path() : fs::path();
}

Strings growingPiecesOf(const fs::path& file) {
  if (pieceReaderFor(file) == restartsOfExodusFile)
    return restartsOfExodusFile(file);
  Strings times;
  const fs::path folder = foamCaseOf(file);
  for (const fs::path& root : folder.empty() ? std::vector<fs::path>() : std::vector{folder, folder / "processor0"})
    for (const std::string& name : namesIn(root))
      if (std::error_code unreadable; isTime(name) && !fs::is_empty(root / name, unreadable))
        times.push_back((root / name).lexically_relative(file.parent_path()).string());
  return times;
}

std::vector<fs::path> piecesOf(const fs::path& file) {
  std::set<fs::path> found;
  collectPieces(file, found);
  found.erase(file);
  return {found.begin(), found.end()};
}

} // namespace pvmcp
