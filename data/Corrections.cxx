#include "data/Corrections.h"

#include "scene/PythonText.h"

#include <algorithm>
#include <cmath>
#include <locale>
#include <sstream>

namespace pvmcp {
namespace {

std::string correctionCall(const char* function, const JsonValue& argument) {
  return fmt::format("reader = post.corrections.{}(reader, {})\n", function, pythonLiteral(argument));
}

/// What follows the key and its separator in a header of text, in lower case; "" if it is not there.
std::string headerValue(const FileHead& head, const Strings& keys, char separator) {
  for (const std::string& line : split(lowerCase(head.bytes.substr(0, head.bytes.find("\n\n"))), '\n'))
    if (const auto at = line.find(separator);
        at != std::string::npos && std::count(keys.begin(), keys.end(), trimmed(line.substr(0, at))) != 0)
      return trimmed(line.substr(at + 1));
  return "";
}

std::vector<double> numbersInText(std::string text) {
  std::replace_if(
      text.begin(), text.end(),
      [](char c) {
        return contains("(),\t", {&c, 1});
      },
      ' ');
  std::vector<double> numbers;
  for (const std::string& word : split(text, ' ')) {
    std::istringstream digits(word);
    digits.imbue(std::locale::classic());
    if (double number = 0; digits >> number)
      numbers.push_back(number);
  }
  return numbers;
}

/// Takes the direction of each axis of an image, one after the other.
void orient(const std::vector<double>& directions, Corrections& corrections) {
  const std::size_t size = directions.size() == 9 ? 3 : directions.size() == 4 ? 2 : 0;
  std::vector<std::vector<double>> axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  bool isTurned = false;
  for (std::size_t i = 0; i < size * size; ++i) {
    axes[i / size][i % size] = directions[i];
    isTurned = isTurned || (i / size == i % size ? directions[i] < 0 : directions[i] != 0);
  }
  if (!isTurned)
    return;
  corrections.code += correctionCall("orient", axes);
  corrections.notes.emplace_back("The image is turned as its header says, which its reader leaves out.");
}

void correctNrrd(const FileHead& head, Corrections& corrections) {
  const std::vector<double> sizes = numbersInText(headerValue(head, {"sizes"}, ':'));
  const std::string kinds = headerValue(head, {"kinds"}, ':');
  const std::string directions = headerValue(head, {"space directions"}, ':');
  const bool startsInSpace = startsWith(kinds, "domain") || startsWith(kinds, "space") || startsWith(directions, "(");
  if (const std::string encoding = headerValue(head, {"encoding"}, ':');
      contains(" ascii text txt ", " " + encoding + " "))
    corrections.misreading =
        "ParaView's reader gives wrong values for the encoding ascii. Save it with the encoding raw";
  else if (!sizes.empty() && sizes[0] < 10 && startsInSpace)
    corrections.misreading =
        "ParaView's reader takes a first axis of under 10 voxels for components. Save it as .mhd or .vti";
  orient(numbersInText(directions), corrections);
}

void maskFills(const NetCdfVariable& variable, JsonValue& fills, JsonValue& plainFills) {
  const auto first = [&](const char* name, double fallback) {
    return variable.numbers.count(name) != 0 && !variable.numbers.at(name).empty() ? variable.numbers.at(name)[0]
                                                                                   : fallback;
  };
  const double scale = first("scale_factor", 1);
  const double offset = first("add_offset", 0);
  const bool isPacked = !variable.isReal || scale != 1 || offset != 0;
  for (const char* attribute : {"_FillValue", "missing_value"})
    for (const double stored :
         variable.numbers.count(attribute) != 0 ? variable.numbers.at(attribute) : std::vector<double>()) {
      const JsonValue fill{stored * scale + offset,
                           variable.isReal ? 1e-6 * std::abs(stored * scale) : std::abs(scale) / 4};
      JsonValue& list = (isPacked || stored != first("_FillValue", NAN) ? fills : plainFills);
      if (std::isfinite(stored) && (!list.contains(variable.name) || list[variable.name].back() != fill))
        list[variable.name].push_back(fill);
    }
}

void correctNetCdf(const std::vector<NetCdfVariable>& variables, const JsonValue& given, Corrections& corrections) {
  const auto attributeOfAxis = [&](const NetCdfVariable& variable, std::size_t fromEnd, const char* attribute) {
    for (const NetCdfVariable& axis : variables)
      if (fromEnd < variable.dimensions.size() &&
          axis.name == variable.dimensions.rbegin()[static_cast<std::ptrdiff_t>(fromEnd)] &&
          axis.texts.count(attribute) != 0)
        return lowerCase(axis.texts.at(attribute));
    return std::string();
  };
  const auto isInDegrees = [](const std::string& units, const std::string& towards) {
    return startsWith(units, "degree") && (endsWith(units, towards) || endsWith(units, towards.substr(0, 1)));
  };
  JsonValue fills = JsonValue::object();
  const NetCdfVariable* loaded = nullptr; // One of those that the reader will load.
  for (const NetCdfVariable& variable : variables) {
    if (variable.dimensions.size() > 1 && given.value("ReplaceFillValueWithNan", JsonValue(1)) != 0)
      maskFills(variable, fills, corrections.plainFills);
    const std::string chosen = textOf(given, "Dimensions");
    const bool isChosen = chosen.empty() || (chosen.size() > 2 && endsWith(" " + join(variable.dimensions, ", ") + ")",
                                                                           " " + chosen.substr(1)));
    if (isChosen && (!loaded || variable.dimensions.size() > loaded->dimensions.size()))
      loaded = &variable;
  }
  corrections.properties["ReplaceFillValueWithNan"] = 1;
  if (!fills.empty())
    corrections.code += correctionCall("mask_fill_values", fills);
  if (!loaded || given.contains("SphericalCoordinates") || given.contains("OutputType") ||
      !isInDegrees(attributeOfAxis(*loaded, 0, "units"), "east") ||
      !isInDegrees(attributeOfAxis(*loaded, 1, "units"), "north"))
    return;
  corrections.properties.update({{"SphericalCoordinates", 0}, {"OutputType", "Rectilinear"}});
  corrections.code += correctionCall("as_map", attributeOfAxis(*loaded, 2, "positive") == "down");
  const std::string levels = attributeOfAxis(*loaded, 2, "units");
  corrections.notes.push_back(fmt::format(
      R"(It is opened as a map: x is the longitude, y the latitude{}. measure weighs by the true area. For a globe, pass the properties {{"SphericalCoordinates": 1}}.)",
      levels.empty() || contains(levels, " since ") ? "" : ", and z the level in " + levels));
}

/// The XML readers take a file's time from the field array TimeValue, unless they are told of another.
void findTimeArray(const FileHead& head, Corrections& corrections) {
  const std::size_t start = head.bytes.find("<FieldData");
  const std::string fields =
      start == std::string::npos ? "" : head.bytes.substr(start, head.bytes.find("</FieldData", start) - start);
  for (const char* name : {"TIME", "Time", "time"})
    if (contains(fields, fmt::format("Name=\"{}\"", name)) && !contains(fields, "Name=\"TimeValue\""))
      corrections.properties.emplace("TimeArray", name);
}

} // namespace

Corrections correctionsFor(const std::string& reader, const FileHead& head, const JsonValue& given, DataFiles& server) {
  Corrections corrections;
  if (reader == "NetCDFReader")
    correctNetCdf(head.bytes.empty() ? std::vector<NetCdfVariable>() : server.netCdfVariables(head.path.string()),
                  given, corrections);
  else if (reader == "NrrdReader")
    correctNrrd(head, corrections);
  else if (reader == "MetaFileSeriesReader")
    orient(numbersInText(headerValue(head, {"transformmatrix", "orientation", "rotation"}, '=')), corrections);
  else if (startsWith(reader, "XML") && !contains(reader, "MultiBlock"))
    findTimeArray(head, corrections);
  else if (reader == "LegacyVTKReader" && contains(head.bytes, "\nTIME 1 1 "))
    corrections.notes.emplace_back(
        "Its time is in the field array TIME, which this reader ignores: a series of such files is counted from 0.");
  else if (reader == "DICOMReaderdirectory")
    corrections.notes.emplace_back(
        "The coordinates are not the patient's: the reader starts at 0, and reverses y and z. Sizes are right.");
  for (const char* arrays : {"PointArrayStatus", "CellArrayStatus"})
    if (reader == "CGNSSeriesReader" && !given.contains(arrays))
      corrections.setup += fmt::format("reader.{0} = reader.{0}.Available\n", arrays);
  return corrections;
}

std::string codeToCorrect(const Corrections& corrections, const JsonValue& output) {
  const JsonValue& bounds = member(output, "bounds");
  JsonValue unmasked = JsonValue::object();
  Strings flatVectors;
  for (const JsonValue& group : member(output, "arrays"))
    for (const auto& [name, entry] : group.items()) {
      for (const JsonValue& fill : member(corrections.plainFills, name)) // ParaView 5.13 leaves them.
        if (std::any_of(entry.begin(), entry.end(), [&](const JsonValue& end) {
              return end.is_number() &&
                     std::abs(end.get<double>() - fill[0].get<double>()) <= 10 * fill[1].get<double>();
            }))
          unmasked[name].push_back(fill);
      if (member(entry, "components") == 2 && !entry.contains("names") && !contains(lowerCase(name), "coord") &&
          !contains(lowerCase(name), "uv"))
        flatVectors.push_back(name);
    }
  const bool isFlatMesh =
      bounds.size() == 6 && bounds[4] == bounds[5] && member(output, "cells") != 0 && !output.contains("blocks");
  return (unmasked.empty() ? "" : correctionCall("mask_fill_values", unmasked)) + corrections.code +
         (flatVectors.empty() || !isFlatMesh ? "" : correctionCall("add_third_component", flatVectors));
}

} // namespace pvmcp
