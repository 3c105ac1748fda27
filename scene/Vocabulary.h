#pragma once

#include "scene/Values.h"

/// The one place that says what kind of proxy a record is, and what a property is for.
namespace pvmcp {

class Patch;

/// It follows from the group in which ParaView registers the proxy.
enum class ProxyKind {
  Source, ///< A source, a reader or a filter.
  View,
  Layout,
  Extractor,
  Display,
  Legend,
  ColorMap,
  OpacityMap,
  TwoDimensionalMap,
  Helper, ///< A part of another proxy, such as the plane of a clip.
  Light,
  Animation,
  TimeKeeper,
  Texture,
  Other,
};

ProxyKind kindOfGroup(std::string_view group);
const char* groupOf(ProxyKind kind);

constexpr bool isMap(ProxyKind kind) {
  return kind == ProxyKind::ColorMap || kind == ProxyKind::OpacityMap || kind == ProxyKind::TwoDimensionalMap;
}

/// Whether people know proxies of this kind by a name that they can change.
constexpr bool isNamedByUser(ProxyKind kind) {
  return kind == ProxyKind::Source || kind == ProxyKind::View || kind == ProxyKind::Layout ||
         kind == ProxyKind::Extractor;
}

constexpr bool isDrawnInView(ProxyKind kind) {
  return kind == ProxyKind::Display || kind == ProxyKind::Legend;
}

enum class PropertyRole {
  Setting,      ///< Someone's choice. Every property that has no other role is one.
  Camera,       ///< Where a view looks from, or which part of a chart it shows.
  Computed,     ///< ParaView works it out from the data at each update, so it cannot be set.
  Bookkeeping,  ///< ParaView notes it down along with another edit.
  ProxyList,    ///< A list in which ParaView keeps track of proxies, such as a view's displays.
  MapChoice,    ///< It decides which color and opacity maps a display has.
  MapReference, ///< It holds one of those maps.
  MapPoints,    ///< The points of a map, which hold both its shape and its range.
};

PropertyRole roleOf(ProxyKind kind, const std::string& property);

/// For a property with the role Camera, the thing that it moves: "camera", or an axis such as "LeftAxis".
std::string cameraPartOf(const std::string& property);

/// Whether ParaView itself edited this property, in response to another edit.
bool isEditByParaView(const Patch& patch, ProxyKey key, const std::string& property);

/// Whether the values choose an array: (index, port, connection, association, name).
bool isArraySelection(const Values& values);
/// For a list of names that each have "0" or "1", as of a reader's patches: those with "1", sorted.
std::optional<std::vector<std::string>> chosenIn(const Values& values);

/// Properties, by their proxy and their name.
using PropertySet = std::set<std::pair<ProxyKey, std::string>>;

} // namespace pvmcp
