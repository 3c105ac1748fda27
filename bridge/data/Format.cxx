#include "bridge/data/Format.h"

#include "bridge/data/TableLayout.h"
#include "scene/PythonText.h"

#include <algorithm>

namespace pvmcp {
namespace {

std::string extensionOfVtkXml(std::string_view head) {
  constexpr std::array<std::pair<const char*, const char*>, 8> types{{{"UnstructuredGrid", "vtu"},
                                                                      {"PolyData", "vtp"},
                                                                      {"ImageData", "vti"},
                                                                      {"RectilinearGrid", "vtr"},
                                                                      {"StructuredGrid", "vts"},
                                                                      {"Table", "vtt"},
                                                                      {"Collection", "pvd"},
                                                                      {"vtkMultiBlockDataSet", "vtm"}}};
  const std::string tag = replaced(std::string(head.substr(0, head.find('>', head.find("<VTKFile")))), "'", "\"");
  for (const auto& [type, extension] : types)
    for (const char* parallel : {"", "P"})
      if (contains(tag, fmt::format(" type=\"{}{}\"", parallel, type)))
        return lowerCase(parallel) + extension;
  return "";
}

bool isTecplotText(std::string_view head) {
  for (const std::string& line : split(lowerCase(head), '\n'))
    if (const Strings parts = words(line);
        !parts.empty() && !startsWith(trimmed(line), "#") && parts[0] == "zone" && contains(line, "="))
      return true;
  return false;
}

Format packed(const fs::path& file, const char* module) {
  const fs::path unpacked = file.extension() == ".zip" ? file.parent_path() : fs::path(file).replace_extension();
  const std::string code = module
                               ? fmt::format("import {0}, shutil; shutil.copyfileobj({0}.open({1}), open({2}, 'wb'))",
                                             module, pythonLiteral(file.string()), pythonLiteral(unpacked.string()))
                               : fmt::format("import shutil; shutil.unpack_archive({}, {}, 'zip')",
                                             pythonLiteral(file.string()), pythonLiteral(unpacked.string()));
  return {Format::Kind::Other, "", "it is compressed. Unpack it with `" + code + "`, and open what that gives"};
}

struct ScalarType {
  const char* name;
  const char* shortName;
  std::uintmax_t bytes;
};
constexpr std::array<ScalarType, 10> kScalarTypes{{{"unsigned char", "uint8", 1},
                                                   {"unsigned short", "uint16", 2},
                                                   {"unsigned int", "uint32", 4},
                                                   {"unsigned long", "uint64", 8},
                                                   {"char", "int8", 1},
                                                   {"short", "int16", 2},
                                                   {"int", "int32", 4},
                                                   {"long", "int64", 8},
                                                   {"double", "float64", 8},
                                                   {"float", "float32", 4}}};

/// From a name like "block_8x6x4_uint8.raw", if that fits the file's size.
JsonValue propertiesInName(const std::string& name, std::uintmax_t bytes) {
  for (const std::string& word : words(name)) {
    JsonValue extent = JsonValue::array();
    std::uintmax_t count = 1;
    for (const std::string& side : split(word, 'x'))
      if (const JsonValue number = JsonValue::parse(side, nullptr, false); number.is_number_unsigned()) {
        extent.insert(extent.end(), {0, number.get<std::int64_t>() - 1});
        count *= number.get<std::uintmax_t>();
      }
    for (const ScalarType& type : kScalarTypes)
      if (extent.size() == 6 && contains(name, type.shortName) && count * type.bytes == bytes)
        return {{"DataExtent", extent}, {"DataScalarType", type.name}, {"DataByteOrder", "LittleEndian"}};
  }
  return nullptr;
}

} // namespace

Format recogniseFormat(const fs::path& file, std::string_view head) {
  using Kind = Format::Kind;
  constexpr std::array<std::pair<std::string_view, const char*>, 7> marks{{{"# vtk DataFile", "vtk"},
                                                                           {"#!TDV", "plt"},
                                                                           {"\x89PNG", "png"},
                                                                           {"\xFF\xD8\xFF", "jpg"},
                                                                           {{"II*\0", 4}, "tif"},
                                                                           {{"MM\0*", 4}, "tif"},
                                                                           {"ply\n", "ply"}}};
  for (const auto& [mark, extension] : marks)
    if (startsWith(head, mark))
      return {Kind::Other, extension};
  if (startsWith(head, "\x1F\x8B") || startsWith(head, "BZh9") ||
      startsWith(head, "\xFD"
                       "7zXZ"))
    return packed(file, head[0] == 'B' ? "bz2" : head[0] == '\x1F' ? "gzip" : "lzma");
  if (startsWith(head, "PK\x03\x04"))
    return contains(head, "[Content_Types].xml")
               ? Format{Kind::Other, "", "it is a spreadsheet or another office document; save it as CSV"}
               : packed(file, nullptr);
  if (contains(head, "<ServerManagerState") || lowerCase(file.extension().string()) == ".pvsm")
    return {Kind::Other, "",
            fmt::format(
                "it is a ParaView state, not data. Run `LoadState({})`, which adds its sources and replaces the views",
                pythonLiteral(file.string())),
            false};
  if (startsWith(head, "$MeshFormat"))
    return {Kind::Other, "",
            "it is a Gmsh mesh. Run `LoadDistributedPlugin('GmshIO')` if this ParaView has that plugin, and open it "
            "with the reader GmshReader; else save it from Gmsh as .vtk",
            false};
  if (contains(head, "<VTKFile"))
    return {Kind::Other, extensionOfVtkXml(head)};
  if (contains(head, "<Xdmf"))
    return {Kind::Other, "xdmf"};
  if (startsWith(head, "CDF") || startsWith(head, "\x89HDF"))
    return {Kind::Other, "",
            "it is NetCDF or HDF5. Try the reader NetCDFReader, or describe its arrays in an XDMF file"};
  if (isTecplotText(head))
    return {Kind::TecplotText, "tec"};
  return {looksLikeTable(head) ? Kind::Table : Kind::Unknown};
}

std::string faultOfRawVolume(const fs::path& file, std::uintmax_t bytes, const JsonValue& properties) {
  const JsonValue& extent = member(properties, "DataExtent");
  const auto type = std::find_if(kScalarTypes.begin(), kScalarTypes.end(), [&](const ScalarType& known) {
    return textOf(properties, "DataScalarType") == known.name;
  });
  std::string fault = "a raw volume does not say its size and type";
  if (extent.size() == 6 && std::all_of(extent.begin(), extent.end(), std::mem_fn(&JsonValue::is_number_integer)) &&
      type != kScalarTypes.end()) {
    std::uintmax_t needed = type->bytes * properties.value("NumberOfScalarComponents", 1U);
    for (std::size_t axis = 0; axis < (member(properties, "FileDimensionality") == 2 ? 2U : 3U); ++axis)
      needed *= static_cast<std::uintmax_t>(extent[2 * axis + 1].get<std::int64_t>() -
                                            extent[2 * axis].get<std::int64_t>() + 1);
    if (needed == bytes || bytes == 0)
      return "";
    fault = fmt::format("that size and type take {} bytes", needed);
  }
  const JsonValue guess = propertiesInName(lowerCase(file.stem().string()), bytes);
  return fmt::format(
      "{}{}. Give them as properties{}", fault, bytes == 0 ? "" : fmt::format("; the file has {} bytes", bytes),
      guess.is_null()
          ? R"(, such as {"DataExtent": [0, nx-1, 0, ny-1, 0, nz-1], "DataScalarType": "unsigned char", "DataByteOrder": "LittleEndian"})"
          : "; its name suggests " + dump(guess));
}

} // namespace pvmcp
