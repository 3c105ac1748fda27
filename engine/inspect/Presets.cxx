#include "engine/inspect/Presets.h"

#include "common/Json.h"
#include "scene/RecordJson.h"

#include <vtkSMTransferFunctionPresets.h>

#include <cmath>

namespace pvmcp {
namespace {

/// Without their places, which follow the data, and as a screen would show them.
std::vector<long> colorsOf(const JsonValue& points) {
  std::vector<long> colors;
  for (std::size_t i = 0; i < points.size(); ++i)
    if (i % 4 != 0 && points[i].is_number())
      colors.push_back(std::lround(1000 * points[i].get<double>()));
  return colors;
}

} // namespace

std::string presetWithColors(const Values& colorPoints) {
  static std::map<std::vector<long>, std::string> names;
  static unsigned known = 0;
  vtkSMTransferFunctionPresets* presets = vtkSMTransferFunctionPresets::GetInstance();
  if (std::exchange(known, presets->GetNumberOfPresets()) != presets->GetNumberOfPresets()) {
    names.clear();
    for (unsigned i = 0; i < known; ++i)
      names.emplace(colorsOf(member(JsonValue::parse(presets->GetPresetAsString(i), nullptr, false), "RGBPoints")),
                    presets->GetPresetName(i));
    names.erase(std::vector<long>());
  }
  const std::vector<long> colors = colorsOf(colorPoints);
  std::vector<long> inverted;
  for (auto color = colors.end(); color - colors.begin() >= 3; color -= 3)
    inverted.insert(inverted.end(), color - 3, color);
  if (const std::string* name = findIn(names, colors))
    return *name;
  return names.count(inverted) != 0 ? names[inverted] + " (inverted)" : "";
}

} // namespace pvmcp
