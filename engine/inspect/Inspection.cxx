#include "engine/inspect/Inspection.h"

#include "engine/inspect/Phrases.h"

#include <vtkDataAssembly.h>
#include <vtkDataObject.h>
#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkPVDataSetAttributesInformation.h>
#include <vtkSMArrayListDomain.h>
#include <vtkSMArraySelectionDomain.h>
#include <vtkSMInputProperty.h>
#include <vtkSMProxyListDomain.h>
#include <vtkSMSourceProxy.h>
#include <vtkSMViewLayoutProxy.h>
#include <vtkSMViewProxy.h>

namespace pvmcp {
namespace {

enum class Detail { Names, Overview, Full };

JsonValue abridged(JsonValue list, std::size_t most) {
  if (const std::size_t size = list.size(); size > most) {
    list.erase(list.begin() + static_cast<std::ptrdiff_t>(most - 2), list.end() - 1);
    list.insert(list.end() - 1, fmt::format("… {} more", size - most + 1));
  }
  return list;
}

/// None unless the file has named them. ParaView's own names are X, XY, 0 and so on.
Strings ownComponentNames(vtkPVArrayInformation* array) {
  Strings names;
  for (int c = 0; array->GetNumberOfComponents() > 1 && c < array->GetNumberOfComponents(); ++c)
    names.push_back(orEmpty(array->GetComponentName(c)));
  const auto isUsual = [](const std::string& name) {
    return name.find_first_not_of("XYZxyz0123456789") == std::string::npos;
  };
  return allOf(names, isUsual) ? Strings() : names;
}

/// A vector property, as Python would take it.
JsonValue valueOf(vtkSMProperty* property, Detail detail) {
  if (!property)
    return nullptr;
  if (const std::string word = enumerationWord(property); !word.empty())
    return word;
  const JsonValue elements = elementsOf(property);
  if (elements.size() == 5 && property->FindDomain<vtkSMArrayListDomain>())
    return elements[4] == "" ? JsonValue()
                             : JsonValue{elements[3] == "1"   ? "CELLS"
                                         : elements[3] == "2" ? "FIELD"
                                         : elements[3] == "6" ? "ROWS"
                                                              : "POINTS",
                                         elements[4]};
  JsonValue values = JsonValue::array();
  const bool isChecklist = holdsChecklist(property);
  for (std::size_t i = 0; i < elements.size(); i += isChecklist ? 2 : 1) {
    if (isChecklist && elements[i + 1] == "0")
      continue;
    const JsonValue& element = elements[i];
    const JsonValue& neighbour = elements[i == 0 ? elements.size() - 1 : i - 1]; // Time steps can be close together.
    const double gap = element.is_number() && neighbour.is_number() && elements.size() > 3
                           ? std::abs(element.get<double>() - neighbour.get<double>())
                           : 0;
    values.push_back(element.is_number_float() && detail != Detail::Full ? rounded(element, gap)
                     : element.is_string()
                         ? JsonValue(shortened(element.get<std::string>(), detail == Detail::Full ? 4000 : 200))
                         : element);
  }
  return values.size() == 1 && !isChecklist ? values[0] : abridged(values, detail == Detail::Full ? 100 : 8);
}

JsonValue valueOf(vtkSMProxy* proxy, const char* property) {
  return valueOf(proxy->GetProperty(property), Detail::Overview);
}

JsonValue describeProperties(vtkSMProxy* proxy, Detail detail, bool isChoice = false) {
  JsonValue properties = JsonValue::object();
  forEachProperty(proxy, [&](const std::string& key, vtkSMProperty* property) {
    const std::string name = pythonName(proxy, key);
    const std::string visibility = orEmpty(property->GetPanelVisibility());
    const bool isNoise = visibility == "never" || startsWith(key, "HyperTreeGrid") || startsWith(key, "Series") ||
                         property->FindDomain<vtkSMArraySelectionDomain>();
    if (property->IsA("vtkSMInputProperty") && !property->FindDomain<vtkSMProxyListDomain>())
      return;
    if (!filesIn(property).empty()) {
      properties[name] = valueOf(property, detail);
      if (const Strings files = filesIn(property); files.size() > 3 && detail != Detail::Full)
        properties[name] = abridged(files, 3);
    } else if (isNoise && detail != Detail::Full) {
      return;
    } else if (!property->IsA("vtkSMProxyProperty")) {
      // Where a plane lies matters even when that is the default.
      const bool isGeometry = isChoice && visibility == "default" && elementsOf(property).size() == 3;
      if (detail == Detail::Full || isGeometry || !property->IsValueDefault())
        properties[name] = valueOf(property, detail);
    } else if (const auto chosen = proxiesIn(proxy, key.c_str());
               !chosen.empty() && !isChoice && (detail == Detail::Full || visibility == "default")) {
      properties[name] = describeProperties(chosen[0], detail, true);
      properties[name]["type"] = pythonName(orEmpty(chosen[0]->GetXMLLabel()));
    }
  });
  return properties;
}

JsonValue describeOutput(const Port& port, Detail detail) {
  vtkPVDataInformation* data = computedData(port);
  if (!data)
    return {{"computed", false}};
  JsonValue output{{"type", replaced(orEmpty(data->GetDataSetTypeAsString()), "vtk", "")}};
  if (data->GetNumberOfRows() > 0)
    output["rows"] = data->GetNumberOfRows();
  else
    output.update({{"points", data->GetNumberOfPoints()}, {"cells", data->GetNumberOfCells()}});
  if (data->GetNumberOfPoints() + data->GetNumberOfCells() > 0)
    output["bounds"] = roundedPairs(data->GetBounds(), 3);
  if (data->GetHasTime() && data->GetNumberOfTimeSteps() > 1) // Some readers pass on a time that they do not have.
    output["time"] = std::min(std::max(data->GetTime(), data->GetTimeRange()[0]), data->GetTimeRange()[1]);
  if (data->IsCompositeDataSet())
    output["blocks"] = data->GetNumberOfDataSets();
  if (vtkDataAssembly* blocks = detail == Detail::Full && data->IsCompositeDataSet() ? data->GetHierarchy() : nullptr) {
    JsonValue paths = JsonValue::array();
    for (const int node : blocks->GetChildNodes(0))
      paths.push_back(blocks->GetNodePath(node));
    output["block_paths"] = abridged(paths, 100);
  }
  setIfAny(output, "arrays", describeArrays(data, detail == Detail::Full));
  return output;
}

/// The arrays, blocks and dimensions that a reader offers and is not asked for, by the property that would load them.
JsonValue describeUnloaded(vtkSMProxy* reader, const JsonValue& outputs) {
  JsonValue unloaded = JsonValue::object();
  // A reader loads unasked what appears only at a later time.
  const auto isInOutput = [&](const std::string& name) {
    return !outputs.empty() &&
           anyOf(member(outputs[0], "arrays"), [&](const JsonValue& group) { return group.contains(name); });
  };
  forEachProperty(reader, [&](const std::string& key, vtkSMProperty* property) {
    if (!holdsChecklist(property) && (key != "Dimensions" || !property->IsA("vtkSMStringVectorProperty")))
      return;
    const JsonValue elements = elementsOf(property);
    JsonValue names = JsonValue::array();
    for (const std::string& name : allowedWords(property))
      if (const auto entry = std::find(elements.begin(), elements.end(), name);
          (entry == elements.end() || (entry + 1 != elements.end() && entry[1] == "0")) && !isInOutput(name))
        names.push_back(name);
    setIfAny(unloaded, pythonName(reader, key), abridged(names, 12));
  });
  // NetCDF's variables are chosen by their dimensions.
  const JsonValue variables = elementsOf(reader->GetProperty("VariableArrayInfo"));
  const JsonValue dimensions = elementsOf(reader->GetProperty("VariableDimensionInfo"));
  for (std::size_t i = 0; i < std::min(variables.size(), dimensions.size()) && unloaded.contains("Dimensions"); ++i)
    if (std::count(unloaded["Dimensions"].begin(), unloaded["Dimensions"].end(), dimensions[i]) != 0 &&
        unloaded["variables"].size() < 24)
      unloaded["variables"][variables[i].get<std::string>()] = dimensions[i];
  return unloaded;
}

JsonValue describeDisplay(vtkSMProxy* display, Detail detail) {
  JsonValue description{{"visible", valueOf(display, "Visibility") == 1}};
  setIfAny(description, "type", valueOf(display, "Representation"));
  setIfAny(description, "color_by", valueOf(display, "ColorArrayName"));
  setIfAny(description, "series", valueOf(display, "SeriesVisibility"));
  if (const JsonValue opacity = valueOf(display, "Opacity"); opacity != 1)
    setIfAny(description, "opacity", opacity);
  if (detail != Detail::Full)
    return description;
  description["properties"] = describeProperties(display, Detail::Overview, true);
  return description;
}

JsonValue describeSource(const Named& source, Detail detail) {
  vtkSMProxy* proxy = source.proxy;
  JsonValue entry{{"name", source.name},
                  {"id", proxy->GetGlobalIDAsString()},
                  {"proxy_type", pythonName(orEmpty(proxy->GetXMLLabel()))}};
  forEachProperty(proxy, [&](const std::string& key, vtkSMProperty* property) {
    if (auto* input = vtkSMInputProperty::SafeDownCast(property))
      for (unsigned i = 0; i < input->GetNumberOfProxies(); ++i)
        if (const std::string name = nameIn(ProxyKind::Source, input->GetProxy(i)); !name.empty())
          entry["inputs"].push_back((key == "Input" ? "" : pythonName(proxy, key) + "=") + name +
                                    (input->GetOutputPortForConnection(i) > 0
                                         ? fmt::format(":{}", input->GetOutputPortForConnection(i))
                                         : ""));
  });
  if (detail == Detail::Names)
    return entry;

  entry["properties"] = describeProperties(proxy, detail);
  auto* algorithm = vtkSMSourceProxy::SafeDownCast(proxy);
  for (unsigned port = 0; algorithm && port < algorithm->GetNumberOfOutputPorts(); ++port)
    entry["outputs"].push_back(describeOutput({proxy, port}, detail));
  setIfAny(entry, "time_steps", valueOf(proxy->GetProperty("TimestepValues"), detail));
  if (!entry.contains("inputs"))
    setIfAny(entry, "not_loaded", describeUnloaded(proxy, member(entry, "outputs")));
  entry["representation"] = nullptr;
  if (vtkSMProxy* view = active("ActiveView").proxy)
    for (vtkSMProxy* display : proxiesIn(view, "Representations"))
      if (inputOf(display).proxy == proxy && entry["representation"].is_null())
        entry["representation"] = describeDisplay(display, detail);
  return entry;
}

JsonValue describeView(const Named& view) {
  JsonValue entry{
      {"name", view.name}, {"type", orEmpty(view.proxy->GetXMLName())}, {"size", valueOf(view.proxy, "ViewSize")}};
  setIfAny(entry, "layout",
           nameIn(ProxyKind::Layout, vtkSMViewLayoutProxy::FindLayout(vtkSMViewProxy::SafeDownCast(view.proxy))));
  JsonValue shown = JsonValue::array();
  for (vtkSMProxy* display : proxiesIn(view.proxy, "Representations")) {
    if (valueOf(display, "Visibility") != 1)
      continue;
    const JsonValue color = valueOf(display, "ColorArrayName");
    const std::vector<vtkSMProxy*> maps = proxiesIn(display, "LookupTable");
    const JsonValue series = valueOf(display, "SeriesVisibility");
    if (inputOf(display).proxy)
      shown.push_back(nameIn(ProxyKind::Source, inputOf(display).proxy) +
                      (color.is_array() ? " by " + color.back().get<std::string>() : "") +
                      (series.is_array() ? " with the series " + dump(series) : ""));
    else if (!maps.empty())
      entry["legends"].push_back(valueOf(display, "Title"));
    if (const JsonValue points =
            maps.empty() || !color.is_array() ? JsonValue() : elementsOf(maps[0]->GetProperty("RGBPoints"));
        points.size() >= 4 && points[0].is_number() && points[points.size() - 4].is_number())
      entry["color_ranges"][color.back().get<std::string>()] =
          roundedPairs(std::array<double, 2>{points[0], points[points.size() - 4]}.data(), 1);
  }
  entry["shows"] = abridged(shown, 40);
  if (view.proxy->GetProperty("CameraPosition"))
    entry["camera"] = {{"position", valueOf(view.proxy, "CameraPosition")},
                       {"focal_point", valueOf(view.proxy, "CameraFocalPoint")},
                       {"up", valueOf(view.proxy, "CameraViewUp")}};
  if (valueOf(view.proxy, "CameraParallelProjection") == 1)
    entry["camera"]["parallel_scale"] = valueOf(view.proxy, "CameraParallelScale");
  return entry;
}

/// As many in detail as leave room for the names of the rest, the newest first; then as many names as fit.
void fitSources(const std::vector<Named>& sources, std::size_t maxBytes, JsonValue& result) {
  constexpr std::size_t kRoomForTheNote = 300;
  std::size_t bytes = dump(result).size() + kRoomForTheNote;
  std::vector<JsonValue> entries;
  for (auto source = sources.rbegin(); source != sources.rend(); ++source) {
    JsonValue entry = describeSource(*source, Detail::Names);
    const std::size_t size = dump(entry).size() + 1;
    if (bytes + size > maxBytes)
      break;
    bytes += size;
    entries.push_back(std::move(entry));
  }
  std::size_t detailed = 0;
  for (; detailed < entries.size(); ++detailed) {
    JsonValue entry = describeSource(sources[sources.size() - 1 - detailed], Detail::Overview);
    bytes += dump(entry).size() - dump(entries[detailed]).size();
    if (bytes > maxBytes)
      break;
    entries[detailed] = std::move(entry);
  }
  result["sources"] = std::vector<JsonValue>(entries.rbegin(), entries.rend());
  if (detailed < sources.size())
    result["left_out"] =
        "The details of the oldest " + counted(sources.size() - detailed, "source") +
        (entries.size() < sources.size() ? fmt::format(", and even the names of {}", sources.size() - entries.size())
                                         : "") +
        ". Ask for one by name.";
}

} // namespace

JsonValue describeArrays(vtkPVDataInformation* data, bool inFull) {
  constexpr int kMostInOverview = 24;
  JsonValue arrays = JsonValue::object();
  for (const auto& [name, association] : {std::pair("points", vtkDataObject::POINT),
                                          {"cells", vtkDataObject::CELL},
                                          {"rows", vtkDataObject::ROW},
                                          {"field", vtkDataObject::FIELD}}) {
    vtkPVDataSetAttributesInformation* attributes = data->GetAttributeInformation(association);
    for (int i = 0;
         attributes && i < attributes->GetNumberOfArrays() && (inFull || association != vtkDataObject::FIELD); ++i) {
      if (!inFull && i == kMostInOverview) {
        arrays[name]["…"] = fmt::format("{} more", attributes->GetNumberOfArrays() - i);
        break;
      }
      vtkPVArrayInformation* array = attributes->GetArrayInformation(i);
      const int components = array->GetNumberOfComponents();
      std::array<double, 2> range{};
      array->GetComponentRange(components > 1 ? -1 : 0, range.data());
      JsonValue& entry = arrays[name][orEmpty(array->GetName())];
      entry = array->GetDataType() == VTK_STRING ? JsonValue("text")
              : range[0] > range[1]              ? JsonValue("no values")
                                                 : roundedPairs(range.data(), 1);
      if (components > 1)
        entry = {{"components", components}, {"magnitude", entry}};
      if (const Strings names = ownComponentNames(array); !names.empty())
        entry["names"] = abridged(names, 12);
      for (int c = 0; inFull && components > 1 && range[0] <= range[1] && c < std::min(components, 9); ++c)
        entry["ranges"].push_back(roundedPairs(array->GetComponentRange(c), 1));
    }
  }
  return arrays;
}

JsonValue summariseSource(const std::string& name) {
  return describeSource({name, findSource(name)}, Detail::Overview);
}

JsonValue inspectPipeline(const std::string& source, std::size_t maxBytes) {
  const std::vector<Named> sources = registered(ProxyKind::Source);
  JsonValue result{{"count", sources.size()}};
  if (!source.empty()) {
    const Named named{nameIn(ProxyKind::Source, findSource(source)), findSource(source)};
    result["sources"] = JsonValue::array({describeSource(named, Detail::Full)});
    if (dump(result).size() > maxBytes) {
      result["sources"][0] = describeSource(named, Detail::Overview);
      result["left_out"] = "Default properties and the tails of long lists; read those with code.";
    }
    return result;
  }
  result["active"] = {{"source", nameIn(ProxyKind::Source, active("ActiveSources").proxy)},
                      {"view", nameIn(ProxyKind::View, active("ActiveView").proxy)}};
  result["views"] = JsonValue::array();
  for (const Named& view : registered(ProxyKind::View))
    result["views"].push_back(describeView(view));
  for (const Named& keeper : registered(ProxyKind::TimeKeeper))
    if (!elementsOf(keeper.proxy->GetProperty("TimestepValues")).empty())
      result["time"] = valueOf(keeper.proxy, "Time");
  fitSources(sources, maxBytes, result);
  return result;
}

} // namespace pvmcp
