#include "engine/StateUpgrade.h"

#include "engine/Recorder.h"
#include "history/StateNames.h"
#include "history/export/Formats.h"

#include <vtkPVXMLElement.h>
#include <vtkPVXMLParser.h>
#include <vtkSMProperty.h>
#include <vtkSMProxyListDomain.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMStateVersionController.h>

#include <set>

namespace pvmcp {
namespace {

vtkSMProxy* prototypeOf(const Json& record) {
  const std::string group = textOf(record, "group");
  const std::string type = textOf(record, "type");
  return proxyManager().HasDefinition(group.c_str(), type.c_str())
             ? proxyManager().GetPrototypeProxy(group.c_str(), type.c_str())
             : nullptr;
}

std::string seriesOf(const std::string& version) {
  return version.substr(0, version.rfind('.'));
}

std::vector<vtkPVXMLElement*> childrenOf(vtkPVXMLElement* parent, const std::string& name) {
  std::vector<vtkPVXMLElement*> children;
  for (unsigned i = 0; i < parent->GetNumberOfNestedElements(); ++i)
    if (orEmpty(parent->GetNestedElement(i)->GetName()) == name)
      children.push_back(parent->GetNestedElement(i));
  return children;
}

class Upgrader {
public:
  explicit Upgrader(const State& recorded) : recorded_(recorded), names_(recorded) {
    for (const auto& [key, record] : recorded.records())
      records_[key] = record->json();
  }

  /// ParaView knows what it has renamed and replaced, but applies that only to state files.
  void convertAsParaViewDoes() {
    vtkNew<vtkPVXMLParser> parser;
    if (!parser->Parse(toPvsm(recorded_).c_str()) ||
        !vtkNew<vtkSMStateVersionController>()->Process(parser->GetRootElement(), proxyManager().GetSession()))
      return;
    std::map<std::string, Key> keys;
    for (const auto& [key, id] : pvsmIdsOf(recorded_))
      keys[std::to_string(id)] = key;
    for (vtkPVXMLElement* proxy :
         childrenOf(parser->GetRootElement()->FindNestedElementByName("ServerManagerState"), "Proxy"))
      if (const auto key = keys.find(proxy->GetAttributeOrEmpty("id")); key != keys.end())
        takeConversion(key->second, proxy, keys);
  }

  void dropWhatIsLacking() {
    std::set<Key> dropped;
    for (const Key key : dependencyOrder(records_)) {
      const Json& record = records_[key];
      const std::vector<Key> needed = needsOf(record);
      const bool lacksInput =
          std::any_of(needed.begin(), needed.end(), [&](Key other) { return dropped.count(other) != 0; });
      if (keys::isFixed(key) || (prototypeOf(record) && !lacksInput))
        continue;
      dropped.insert(key);
      if (const std::string group = names_.group(key); group == "sources" || group == "views" || group == "extractors")
        lost_.push_back(names_.label(key) +
                        (lacksInput ? ", whose input is lacking" : ": " + lacks(textOf(record, "type"))));
    }
    for (const auto& [key, record] : records_)
      for (const Json& name : member(record, "names"))
        if (dropped.count(name.value("owner", keys::kScene)) != 0)
          dropped.insert(key);
    for (const Key key : dropped)
      records_.erase(key);
    for (auto& [key, record] : records_)
      removeReferences(record, dropped);
  }

  void fitProperties() {
    std::map<Key, Json> helpers;
    for (auto& [key, record] : records_)
      if (vtkSMProxy* prototype = key == keys::kScene ? nullptr : prototypeOf(record)) {
        dropUnknownProperties(key, record, prototype);
        addNewChoices(key, record, prototype, helpers);
      }
    records_.merge(helpers);
  }

  UpgradedState result(bool isFromAnotherVersion) {
    auto state = std::make_shared<State>();
    for (const auto& [key, record] : records_)
      state->set(key, makeRecord(record));
    return {state, lost_, isFromAnotherVersion};
  }

private:
  static std::string lacks(const std::string& what) {
    return "ParaView " + seriesOf(paraViewVersion()) + " has no " + what;
  }

  static std::vector<Key> needsOf(const Json& record) {
    std::vector<Key> needed;
    for (const char* name : {"Input", "Source", "Producer", "AnimatedProxy"})
      for (const Json& value : member(member(record, "props"), name))
        if (value.contains("ref"))
          needed.push_back(value["ref"]);
    return needed;
  }

  static void removeReferences(Json& value, const std::set<Key>& dropped) {
    const auto isDropped = [&](const Json& item) { return item.contains("ref") && dropped.count(item["ref"]) != 0; };
    if (value.is_array())
      value.erase(std::remove_if(value.begin(), value.end(), isDropped), value.end());
    if (isDropped(value))
      value = nullptr;
    else if (value.is_structured())
      for (Json& part : value)
        removeReferences(part, dropped);
  }

  static Json convertedValues(vtkPVXMLElement* xml, vtkSMProperty* property, const std::map<std::string, Key>& keys) {
    Json values = Json::array();
    for (vtkPVXMLElement* element : childrenOf(xml, "Element")) {
      const std::string text = element->GetAttributeOrEmpty("value");
      const Json number = Json::parse(text, nullptr, false);
      values.push_back(property->IsA("vtkSMStringVectorProperty") || !number.is_number() ? Json(text)
                       : property->IsA("vtkSMDoubleVectorProperty")                      ? Json(number.get<double>())
                                                                                         : number);
    }
    for (vtkPVXMLElement* element : childrenOf(xml, "Proxy"))
      if (const auto key = keys.find(element->GetAttributeOrEmpty("value")); key != keys.end()) {
        values.push_back({{"ref", key->second}});
        if (int port = 0; element->GetScalarAttribute("output_port", &port) && port != 0)
          values.back()["port"] = port;
      }
    return values;
  }

  void takeConversion(Key key, vtkPVXMLElement* xml, const std::map<std::string, Key>& keys) {
    Json& record = records_[key];
    record["group"] = xml->GetAttributeOrEmpty("group");
    record["type"] = xml->GetAttributeOrEmpty("type");
    vtkSMProxy* prototype = prototypeOf(record);
    if (!prototype)
      return;
    // What the conversion took away, it has put elsewhere.
    const Json old = std::exchange(record["props"], Json::object());
    for (vtkPVXMLElement* element : childrenOf(xml, "Property")) {
      const std::string name = element->GetAttributeOrEmpty("name");
      if (vtkSMProperty* property = prototype->GetProperty(name.c_str()))
        record["props"][name] = convertedValues(element, property, keys);
      else if (old.contains(name))
        record["props"][name] = old[name];
    }
  }

  static bool fits(vtkSMProperty* property, const Json& values) {
    const auto isNumber = [](const Json& value) {
      return value.is_number() || value == "nan" || value == "inf" || value == "-inf";
    };
    if (!property || property->GetInformationOnly() || property->GetIsInternal())
      return false;
    if (property->IsA("vtkSMProxyProperty"))
      return std::all_of(values.begin(), values.end(), [](const Json& value) { return value.contains("ref"); });
    return property->IsA("vtkSMVectorProperty") &&
           (property->GetRepeatable() || elementsOf(property).size() == values.size()) &&
           (property->IsA("vtkSMStringVectorProperty") || std::all_of(values.begin(), values.end(), isNumber));
  }

  void dropUnknownProperties(Key key, Json& record, vtkSMProxy* prototype) {
    const Json& custom = member(record, "custom");
    Strings lacking;
    const Json properties = record["props"];
    for (const auto& [name, values] : properties.items()) {
      if (fits(prototype->GetProperty(name.c_str()), values))
        continue;
      record["props"].erase(name);
      if (const std::string alias = names_.property(key, name); fits(prototype->GetProperty(alias.c_str()), values)) {
        record["props"][alias] = values; // It has been given the name that Python had for it.
        continue;
      }
      if (record.contains("choices"))
        record["choices"].erase(name);
      if (std::count(custom.begin(), custom.end(), name) != 0 && !member(record, "palette").contains(name))
        lacking.push_back(names_.property(key, name));
    }
    if (!lacking.empty())
      lost_.push_back("some of " + names_.label(key) + ": " + lacks(listed(lacking, 8)));
  }

  /// A proxy does not work without the helpers that its properties choose from.
  void addNewChoices(Key key, Json& record, vtkSMProxy* prototype, std::map<Key, Json>& helpers) {
    forEachProperty(prototype, [&](const std::string& name, vtkSMProperty* property) {
      auto* domain = property->FindDomain<vtkSMProxyListDomain>();
      if (!domain)
        return;
      Json fresh;
      for (const auto& type : domain->GetProxyTypes()) {
        const Json& choices = member(member(member(record, "choices"), name), "proxies");
        if (std::any_of(choices.begin(), choices.end(),
                        [&](const Json& c) { return records_.at(c["ref"])["type"] == type.ProxyName; }))
          continue;
        // The same each time, so that a second restore finds the helper that the first has made.
        const Key helper =
            (hashOf(std::to_string(key) + name + type.ProxyName) & 0xFFFF'FFFF'FFFF) + keys::kAnimation + 1;
        Json& added =
            helpers[helper] = {{"group", type.GroupName},
                               {"type", type.ProxyName},
                               {"props", Json::object()},
                               {"names", Json::array({{{"group", "helpers"}, {"name", name}, {"owner", key}}})}};
        if (!prototypeOf(added)) {
          helpers.erase(helper);
          continue;
        }
        addNewChoices(helper, added, prototypeOf(added), helpers);
        fresh.push_back({{"ref", helper}});
      }
      for (const Json& choice : fresh) {
        record["choices"][name]["domain"] = orEmpty(domain->GetXMLName());
        record["choices"][name]["proxies"].push_back(choice);
      }
      if (member(record["props"], name).empty() && member(record, "choices").contains(name))
        record["props"][name] = Json::array({record["choices"][name]["proxies"][0]});
    });
  }

  const State& recorded_;
  StateNames names_;
  std::map<Key, Json> records_;
  Strings lost_;
};

/// Records of history format 1 may name files by relative paths, and those of a ParaView without a window give
/// each view a size.
StatePtr withPlacesAndSizes(const State& recorded, bool hasWindow) {
  std::map<std::string, std::string> places;
  const Json files = filesOf(recorded);
  for (const auto& [name, stamp] : files.items())
    if (const std::string place = ServerFiles::placeOf(name); place != name)
      places[name] = place;
  auto state = std::make_shared<State>(places.empty() ? recorded : *relocated(recorded, places));
  for (const Key key : recorded.json(keys::kScene).value("views", Json::array())) {
    Json view = state->json(key);
    const Json& custom = member(view, "custom");
    if (hasWindow && std::count(custom.begin(), custom.end(), "ViewSize") == 0 && view["props"].erase("ViewSize") != 0)
      state->set(key, makeRecord(view));
  }
  return state;
}

} // namespace

UpgradedState upgradeState(const State& recorded, bool hasWindow) {
  const StatePtr state = withPlacesAndSizes(recorded, hasWindow);
  const bool isFromAnotherVersion =
      seriesOf(textOf(state->json(keys::kScene), "paraview")) != seriesOf(paraViewVersion());
  if (!isFromAnotherVersion && provideDefinitions(*state, false).empty())
    return {state};
  Upgrader upgrader(*state);
  if (isFromAnotherVersion)
    upgrader.convertAsParaViewDoes();
  upgrader.dropWhatIsLacking();
  upgrader.fitProperties();
  return upgrader.result(isFromAnotherVersion);
}

} // namespace pvmcp
