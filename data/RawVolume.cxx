#include "data/RawVolume.h"

#include "common/Text.h"
#include "scene/PythonText.h"

#include <algorithm>

namespace pvmcp {
namespace {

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

JsonValue withDataExtent(JsonValue properties) {
  const auto hasThreeIntegers = [](const JsonValue& list) {
    return list.size() == 3 && std::all_of(list.begin(), list.end(), std::mem_fn(&JsonValue::is_number_integer));
  };
  const JsonValue counts = member(properties, "Dimensions");
  const JsonValue first = properties.value("MinimumIndex", JsonValue{0, 0, 0});
  if (!hasThreeIntegers(counts) || !hasThreeIntegers(first))
    return properties;
  JsonValue& extent = properties["DataExtent"] = JsonValue::array();
  for (std::size_t axis = 0; axis < 3; ++axis)
    extent.insert(extent.end(), {first[axis], first[axis].get<int>() + std::max(counts[axis].get<int>() - 1, 0)});
  properties.erase("Dimensions");
  properties.erase("MinimumIndex");
  return properties;
}

std::string codeToSetExtent(const JsonValue& extent) {
  const std::vector<int> ends = extent;
  return fmt::format("if hasattr(reader, 'Dimensions'):\n    reader.MinimumIndex, reader.Dimensions = {}, {}\n"
                     "else:\n    reader.DataExtent = {}\n",
                     pythonLiteral({ends[0], ends[2], ends[4]}),
                     pythonLiteral({ends[1] - ends[0] + 1, ends[3] - ends[2] + 1, ends[5] - ends[4] + 1}),
                     pythonLiteral(extent));
}

} // namespace pvmcp
