#include "scene/Vocabulary.h"

#include "common/Text.h"
#include "scene/Patch.h"

namespace pvmcp {
namespace {

// In the order of ProxyKind. ParaView has one group of helpers for each owner, which a record folds into one.
constexpr std::array kGroups{"sources",
                             "views",
                             "layouts",
                             "extractors",
                             "representations",
                             "scalar_bars",
                             "lookup_tables",
                             "piecewise_functions",
                             "transfer_2d_functions",
                             "helpers",
                             "additional_lights",
                             "animation",
                             "timekeeper",
                             "textures",
                             ""};

constexpr std::int64_t kSelectionInteractionMode = 2;

/// Empty for a property that is no end of a chart's axis.
std::string axisOf(const std::string& property) {
  const bool isEnd = endsWith(property, "AxisRangeMinimum") || endsWith(property, "AxisRangeMaximum");
  return isEnd ? property.substr(0, property.rfind("Range")) : "";
}

bool followsPalette(const ProxyRecord& record, const std::string& property) {
  const Property* found = findIn(record.properties, property);
  return !found || !found->paletteColor.empty();
}

bool followsAnimationTime(const Scene& scene, ProxyKey view) {
  return !scene.has(view) || scene.proxy(view).values("ViewTime") == scene.proxy(keys::kTimeKeeper).values("Time");
}

/// ColorBy gives a display the maps of its new array.
bool hasNewColoring(const ProxyRecord& before, const ProxyRecord& after) {
  return anyOf(after.properties, [&](const auto& property) {
    return roleOf(after.kind(), property.first) == PropertyRole::MapChoice &&
           property.second.values != before.values(property.first);
  });
}

} // namespace

ProxyKind kindOfGroup(std::string_view group) {
  return static_cast<ProxyKind>(std::find(kGroups.begin(), kGroups.end() - 1, group) - kGroups.begin());
}

const char* groupOf(ProxyKind kind) {
  return kGroups.at(static_cast<std::size_t>(kind));
}

PropertyRole roleOf(ProxyKind kind, const std::string& property) {
  using Role = PropertyRole;
  static const std::map<std::string, Role> roles{{"CameraPosition", Role::Camera},
                                                 {"CameraFocalPoint", Role::Camera},
                                                 {"CameraViewUp", Role::Camera},
                                                 {"CameraViewAngle", Role::Camera},
                                                 {"CameraParallelScale", Role::Camera},
                                                 {"CenterOfRotation", Role::Camera},
                                                 {"DataRangeMin", Role::Computed},
                                                 {"DataRangeMax", Role::Computed},
                                                 {"ScalarRangeInitialized", Role::Bookkeeping},
                                                 {"ComponentTitle", Role::Bookkeeping},
                                                 {"StickyVisible", Role::Bookkeeping},
                                                 {"NameOfLastPresetApplied", Role::Bookkeeping},
                                                 {"Representations", Role::ProxyList},
                                                 {"Views", Role::ProxyList},
                                                 {"TimeSources", Role::ProxyList},
                                                 {"SuppressedTimeSources", Role::ProxyList},
                                                 {"ViewModules", Role::ProxyList},
                                                 {"Cues", Role::ProxyList},
                                                 {"AdditionalLights", Role::ProxyList},
                                                 {"ColorArrayName", Role::MapChoice},
                                                 {"UseSeparateColorMap", Role::MapChoice},
                                                 {"LookupTable", Role::MapReference},
                                                 {"ScalarOpacityFunction", Role::MapReference},
                                                 {"TransferFunction2D", Role::MapReference}};
  if (property == "RGBPoints" || (kind == ProxyKind::OpacityMap && property == "Points"))
    return Role::MapPoints;
  const Role* listed = findIn(roles, property);
  const Role role = listed ? *listed : axisOf(property).empty() ? Role::Setting : Role::Camera;
  return role == Role::Camera && kind != ProxyKind::View ? Role::Setting : role;
}

std::string cameraPartOf(const std::string& property) {
  return axisOf(property).empty() ? "camera" : axisOf(property);
}

bool isEditByParaView(const Patch& patch, ProxyKey key, const std::string& property) {
  const ProxyRecord& before = patch.before().proxy(key);
  const ProxyRecord& after = patch.after().proxy(key);
  switch (roleOf(after.kind(), property)) {
  case PropertyRole::Computed:
  case PropertyRole::Bookkeeping:
  case PropertyRole::ProxyList:
    return true;
  case PropertyRole::Camera:
    return !axisOf(property).empty() && !after.isOn(axisOf(property) + "UseCustomRange");
  case PropertyRole::MapReference:
    return after.kind() != ProxyKind::Display || !before.target(property) || !after.target(property) ||
           hasNewColoring(before, after);
  default:
    break;
  }
  // The Properties panel writes back a reader's whole list of parts or arrays, where code has named only the chosen.
  if (const std::optional<Strings> chosen = chosenIn(after.values(property));
      chosen && after.kind() == ProxyKind::Source && before.values(property) != after.values(property))
    return chosen == chosenIn(before.values(property));
  // These only mirror edits of the animation scene and of the key frame proxies.
  if (key == keys::kTimeKeeper || property == "KeyFrames")
    return true;
  if (property == "ViewTime")
    return followsAnimationTime(patch.before(), key) && followsAnimationTime(patch.after(), key);
  if (const Values selecting{{kSelectionInteractionMode}}; property == "InteractionMode")
    return before.values(property) == selecting || after.values(property) == selecting;
  if (property == "Position" && after.values("WindowLocation").size() == 1)
    return after.values("WindowLocation") != Values{{std::int64_t{0}}}; // It is in a corner, and not placed freely.
  return followsPalette(before, property) && followsPalette(after, property);
}

std::optional<Strings> chosenIn(const Values& values) {
  Strings names;
  for (std::size_t at = 0; at < values.size(); at += 2) {
    const std::string* state = values[at].text() && at + 1 < values.size() ? values[at + 1].text() : nullptr;
    if (!state || (*state != "0" && *state != "1"))
      return std::nullopt;
    if (*state == "1")
      names.push_back(*values[at].text());
  }
  std::sort(names.begin(), names.end());
  return values.empty() ? std::nullopt : std::optional(names);
}

bool isArraySelection(const Values& values) {
  return values.size() == 5 && values[0].text() && values[0].text()->size() <= 1;
}

} // namespace pvmcp
