#include "data/FirstLook.h"

#include "common/Text.h"
#include "scene/PythonText.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace pvmcp {
namespace {

using Direction = std::array<double, 3>;

/// The association and the name of the array that is likeliest to be of interest. Null if none varies.
JsonValue mostTellingArray(const JsonValue& arrays) {
  const Strings favourites{"p", "pressure", "pres", "u", "velocity", "t", "temperature", "temp"};
  JsonValue best;
  std::size_t bestRank = favourites.size() + 1;
  for (const auto& [group, association] : {std::pair("points", "POINTS"), {"cells", "CELLS"}})
    for (const auto& [name, entry] : member(arrays, group).items()) {
      const JsonValue& range = entry.is_object() ? member(entry, "magnitude") : entry;
      const std::string word = lowerCase(name);
      const bool isBookkeeping = startsWith(name, "vtk") || endsWith(name, "Id") || endsWith(name, "Ids") ||
                                 word == "ids" || endsWith(word, "_id") || contains(word, "normal") ||
                                 contains(word, "coord");
      const auto rank =
          static_cast<std::size_t>(std::find(favourites.begin(), favourites.end(), word) - favourites.begin());
      if (range.is_array() && range[0] != range[1] && !isBookkeeping && rank < bestRank && !startsWith(word, "rgb")) {
        best = {association, name};
        bestRank = rank;
      }
    }
  return best;
}

/// The axis along which data is flat, or only one layer of cells thick, as a 2D case of OpenFOAM's is.
std::optional<Direction> thinAxisOf(const JsonValue& bounds) {
  Direction sizes{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    sizes[axis] = bounds[2 * axis + 1].get<double>() - bounds[2 * axis].get<double>();
  for (const std::size_t axis : {2, 1, 0})
    if (sizes[axis] <= 0.11 * std::min(sizes[(axis + 1) % 3], sizes[(axis + 2) % 3]))
      return Direction{axis == 0 ? 1.0 : 0, axis == 1 ? -1.0 : 0, axis == 2 ? 1.0 : 0};
  return std::nullopt;
}

std::string codeToLookFrom(const Direction& side, bool isUpZ) {
  return fmt::format("GetActiveView().ResetActiveCameraToDirection({:g}, {:g}, {:g}, {})\n", 0 - side[0], 0 - side[1],
                     0 - side[2], isUpZ ? "0, 0, 1" : "0, 1, 0");
}

} // namespace

std::string codeForFirstLook(const JsonValue& output, bool isAlone) {
  std::string code = "display = Show(reader, GetActiveViewOrCreate('RenderView'))\n";
  const JsonValue& bounds = member(output, "bounds");
  if (bounds.size() != 6 || !std::all_of(bounds.begin(), bounds.end(), std::mem_fn(&JsonValue::is_number)))
    return code + "ResetCamera()\n";
  const JsonValue array = mostTellingArray(member(output, "arrays"));
  const bool isVolumeImage = output.contains("spacing") && member(output, "dimension") == 3;
  const bool isPhotograph = output.contains("spacing") && !isVolumeImage &&
                            dump(member(output, "arrays")).find("\"components\"") != std::string::npos;
  if (!array.is_null() && !isPhotograph) {
    const std::string chosen = fmt::format("({}, {})", pythonLiteral(array[0]), pythonLiteral(array[1]));
    code += isAlone
                ? "ColorBy(display, " + chosen + ")\n"
                : fmt::format(
                      "display.SetScalarColoring({}, {})\ndisplay.RescaleTransferFunctionToDataRange(True, False)\n",
                      pythonLiteral(array[1]), array[0] == "CELLS" ? 1 : 0);
    code += isVolumeImage ? "display.SetRepresentationType('Slice')\n"
                          : "if display.Representation == 'Outline':\n    display.SetRepresentationType('Surface')\n";
    code += "display.SetScalarBarVisibility(GetActiveView(), True)\n";
  }
  std::optional<Direction> side = thinAxisOf(bounds);
  if (isVolumeImage && !array.is_null())
    side = output.contains("axes") ? output["axes"][2].get<Direction>() : Direction{0, 0, 1};
  if (isAlone)
    code += side ? codeToLookFrom(*side, std::abs((*side)[2]) < 0.7) : codeToLookFrom({0.6, 0.5, 1}, false);
  return code + "ResetCamera()\n";
}

} // namespace pvmcp
