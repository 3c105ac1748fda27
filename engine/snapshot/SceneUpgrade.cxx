#include "engine/snapshot/SceneUpgrade.h"

#include "engine/snapshot/Recorder.h"
#include "scene/SceneNames.h"
#include "scene/StateFile.h"

#include <vtkPVXMLElement.h>
#include <vtkPVXMLParser.h>
#include <vtkSMProperty.h>
#include <vtkSMProxyListDomain.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMStateVersionController.h>

namespace pvmcp {
namespace {

using KeysById = std::map<std::string, ProxyKey>;

vtkSMProxy* prototypeOf(const ProxyRecord& record) {
  const char* group = record.definition.group.c_str();
  const char* type = record.definition.type.c_str();
  return proxyManager().HasDefinition(group, type) ? proxyManager().GetPrototypeProxy(group, type) : nullptr;
}

std::vector<vtkPVXMLElement*> childrenOf(vtkPVXMLElement* parent, const std::string& name) {
  std::vector<vtkPVXMLElement*> children;
  for (unsigned i = 0; i < parent->GetNumberOfNestedElements(); ++i)
    if (orEmpty(parent->GetNestedElement(i)->GetName()) == name)
      children.push_back(parent->GetNestedElement(i));
  return children;
}

Values convertedValues(vtkPVXMLElement* xml, vtkSMProperty* property, const KeysById& keys) {
  Values values;
  for (vtkPVXMLElement* element : childrenOf(xml, "Element")) {
    const std::string text = element->GetAttributeOrEmpty("value");
    const JsonValue number = JsonValue::parse(text, nullptr, false);
    if (property->IsA("vtkSMStringVectorProperty") || !number.is_number())
      values.push_back({text});
    else if (property->IsA("vtkSMDoubleVectorProperty"))
      values.push_back({number.get<double>()});
    else
      values.push_back({number.get<std::int64_t>()});
  }
  for (vtkPVXMLElement* element : childrenOf(xml, "Proxy"))
    if (const ProxyKey* key = findIn(keys, element->GetAttributeOrEmpty("value"))) {
      int port = 0;
      element->GetScalarAttribute("output_port", &port);
      values.push_back({Reference{*key, static_cast<unsigned>(port)}});
    }
  return values;
}

bool fits(vtkSMProperty* property, const Values& values) {
  if (!property || property->GetInformationOnly() || property->GetIsInternal())
    return false;
  const auto isOfItsType = [&](const Element& element) {
    if (property->IsA("vtkSMProxyProperty") || element.reference())
      return property->IsA("vtkSMProxyProperty") && element.reference();
    const std::string* text = element.text();
    return property->IsA("vtkSMStringVectorProperty") ? text != nullptr
                                                      : !text || *text == "nan" || *text == "inf" || *text == "-inf";
  };
  const bool hasItsLength = property->IsA("vtkSMProxyProperty") ||
                            (property->IsA("vtkSMVectorProperty") &&
                             (property->GetRepeatable() || valuesOf(property).size() == values.size()));
  return hasItsLength && allOf(values, isOfItsType);
}

std::string lacks(const std::string& what) {
  return fmt::format("ParaView {} has no {}", paraViewVersion().series(), what);
}

class Upgrader {
public:
  explicit Upgrader(const Scene& recorded) : recorded_(recorded), session_(recorded.session()) {
    for (const ProxyKey key : recorded.proxies())
      records_[key] = recorded.proxy(key);
  }

  /// ParaView knows what it has renamed and replaced, but applies that only to state files.
  void convertAsParaViewDoes() {
    vtkNew<vtkPVXMLParser> parser;
    // ParaView 6.1 crashes on a version that does not have three numbers.
    if (withoutNumbers(replaced(session_.paraview, ".", " ")) != "# # #" ||
        !parser->Parse(toStateFile(recorded_).c_str()) ||
        !vtkNew<vtkSMStateVersionController>()->Process(parser->GetRootElement(), proxyManager().GetSession()))
      return;
    KeysById keys;
    for (const auto& [key, id] : stateFileIdsOf(recorded_))
      keys[std::to_string(id)] = key;
    for (vtkPVXMLElement* proxy :
         childrenOf(parser->GetRootElement()->FindNestedElementByName("ServerManagerState"), "Proxy"))
      if (const ProxyKey* key = findIn(keys, proxy->GetAttributeOrEmpty("id")))
        takeConversion(records_[*key], proxy, keys);
  }

  void dropWhatIsLacking() {
    std::set<ProxyKey> dropped;
    const auto isDropped = [&](ProxyKey key) { return dropped.count(key) != 0; };
    for (const ProxyKey key : dependencyOrder(recorded_, recorded_.proxies())) {
      const ProxyRecord& record = records_[key];
      bool lacksInput = false;
      for (const char* name : {"Input", "Source", "Producer", "AnimatedProxy"})
        for (const Element& input : record.values(name))
          lacksInput = lacksInput || (input.reference() && isDropped(input.reference()->key));
      if (keys::isFixed(key) || (prototypeOf(record) && !lacksInput))
        continue;
      dropped.insert(key);
      if (record.kind() == ProxyKind::Source || record.kind() == ProxyKind::View ||
          record.kind() == ProxyKind::Extractor)
        lost_.push_back(record.name() +
                        (lacksInput ? ", whose input is lacking" : ": " + lacks(record.definition.type)));
    }
    for (const auto& [key, record] : records_)
      if (const std::vector<ProxyKey> owners = record.owners(); anyOf(owners, isDropped))
        dropped.insert(key);
    for (const ProxyKey key : dropped)
      records_.erase(key);
    for (auto& [key, record] : records_)
      record.dropReferences(isDropped);
    session_.dropReferences(isDropped);
  }

  void fitProperties() {
    for (auto& [key, record] : records_)
      if (vtkSMProxy* prototype = prototypeOf(record)) {
        dropUnknownProperties(key, record, prototype);
        addNewChoices(key, record, prototype);
        // Where the CSV reader had no such property, # was a character like any other.
        if (prototype->GetProperty("CommentCharacters"))
          record.properties.try_emplace("CommentCharacters", Property{{{std::string()}}});
      }
    records_.merge(newHelpers_);
  }

  UpgradedScene result(bool isFromAnotherVersion) {
    auto scene = std::make_shared<Scene>();
    scene->setSession(session_);
    for (const auto& [key, record] : records_)
      scene->set(key, record);
    return {scene, lost_, isFromAnotherVersion};
  }

private:
  static void takeConversion(ProxyRecord& record, vtkPVXMLElement* xml, const KeysById& keys) {
    record.definition.group = xml->GetAttributeOrEmpty("group");
    record.definition.type = xml->GetAttributeOrEmpty("type");
    // ParaView 6.1 has renamed these two, and does not convert them.
    for (const auto& [old, renamed] : {std::pair("AxisAlignedReflectionFilter", "AxisAlignedReflect"),
                                       {"AxisAlignedTransformFilter", "AxisAlignedTransform"}})
      if (record.definition.type == old && !prototypeOf(record))
        record.definition.type = renamed;
    vtkSMProxy* prototype = prototypeOf(record);
    if (!prototype)
      return;
    // The properties that the conversion removed are dropped, since it has moved their values to others.
    const Properties old = std::exchange(record.properties, {});
    for (vtkPVXMLElement* element : childrenOf(xml, "Property")) {
      const std::string name = element->GetAttributeOrEmpty("name");
      if (const Property* former = findIn(old, name))
        record.properties[name] = *former;
      if (vtkSMProperty* property = prototype->GetProperty(name.c_str()))
        record.properties[name].values = convertedValues(element, property, keys);
    }
  }

  void dropUnknownProperties(ProxyKey key, ProxyRecord& record, vtkSMProxy* prototype) {
    Strings lacking;
    for (const auto& [name, property] : Properties(record.properties)) {
      // Since 6.1, number formats are written with braces, so a default one is left to this ParaView.
      const bool isDefaultFormat = endsWith(name, "Format") && !property.isCustom &&
                                   !ParaViewVersion(session_.paraview).isCompatibleWith(paraViewVersion());
      if (isDefaultFormat)
        record.properties.erase(name);
      if (isDefaultFormat || fits(prototype->GetProperty(name.c_str()), property.values))
        continue;
      const std::string alias = pythonNameOf(record, name);
      record.properties.erase(name);
      if (fits(prototype->GetProperty(alias.c_str()), property.values))
        record.properties[alias] = property; // This ParaView has renamed the property to its former Python name.
      else if (property.isCustom && property.paletteColor.empty())
        lacking.push_back(alias);
    }
    if (!lacking.empty())
      lost_.push_back("some of " + labelOf(recorded_, key) + ": " + lacks(listed(lacking, 8)));
  }

  /// A proxy does not work without the helpers that its properties choose from.
  void addNewChoices(ProxyKey key, ProxyRecord& record, vtkSMProxy* prototype) {
    forEachProperty(prototype, [&](const std::string& name, vtkSMProperty* property) {
      auto* domain = property->FindDomain<vtkSMProxyListDomain>();
      if (!domain || domain->GetProxyTypes().empty())
        return;
      Property& recorded = record.properties[name];
      const std::vector<Reference> known = recorded.choices.proxies;
      for (const auto& type : domain->GetProxyTypes()) {
        const auto isOfType = [&](const Reference& choice) {
          return records_.at(choice.key).definition.type == type.ProxyName;
        };
        ProxyRecord helper{{type.GroupName, type.ProxyName}};
        if (anyOf(known, isOfType) || !prototypeOf(helper))
          continue;
        // The key is derived and not random, so that a second restore finds the helper that the first has made.
        const Hash place = hashOf(fmt::format("{}{}{}", key, name, type.ProxyName));
        const ProxyKey helperKey{(numberOf(place) & 0xFFFF'FFFF'FFFF) + numberOf(keys::kAnimation) + 1};
        helper.names = {{groupOf(ProxyKind::Helper), name, key}};
        addNewChoices(helperKey, helper, prototypeOf(helper));
        newHelpers_[helperKey] = std::move(helper);
        recorded.choices.domain = orEmpty(domain->GetXMLName());
        recorded.choices.proxies.push_back({helperKey});
      }
      if (recorded.values.empty() && !recorded.choices.proxies.empty())
        recorded.values = {{recorded.choices.proxies[0]}};
    });
  }

  const Scene& recorded_;
  SessionRecord session_;
  std::map<ProxyKey, ProxyRecord> records_;
  std::map<ProxyKey, ProxyRecord> newHelpers_;
  Strings lost_;
};

/// Records of history format 1 may name files by relative paths.
ScenePtr withAbsolutePaths(const Scene& recorded) {
  std::map<std::string, std::string> places;
  for (const auto& [name, stamp] : filesOf(recorded))
    if (const std::string place = ServerFiles::placeOf(name); place != name)
      places[name] = place;
  return places.empty() ? std::make_shared<Scene>(recorded) : relocated(recorded, places);
}

/// A ParaView without a window gives each view a size, which a window is free to change. It has no Apply button.
void fitToHost(Scene& scene, bool hasWindow) {
  for (const ProxyKey key : hasWindow ? scene.session().views : scene.unapplied()) {
    const Property* size = findIn(scene.proxy(key).properties, "ViewSize");
    if (hasWindow && (!size || size->isCustom))
      continue;
    ProxyRecord record = scene.proxy(key);
    record.properties.erase("ViewSize");
    record.applied = Applied::Yes;
    scene.set(key, std::move(record));
  }
}

} // namespace

UpgradedScene upgradeScene(const Scene& recorded, bool hasWindow) {
  const auto scene = std::make_shared<Scene>(*withAbsolutePaths(recorded));
  fitToHost(*scene, hasWindow);
  const bool isFromAnotherVersion = !ParaViewVersion(scene->session().paraview).isCompatibleWith(paraViewVersion());
  if (!isFromAnotherVersion && provideDefinitions(*scene, false).empty())
    return {scene};
  Upgrader upgrader(*scene);
  if (isFromAnotherVersion)
    upgrader.convertAsParaViewDoes();
  upgrader.dropWhatIsLacking();
  upgrader.fitProperties();
  return upgrader.result(isFromAnotherVersion);
}

} // namespace pvmcp
