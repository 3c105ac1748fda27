#include "engine/inspect/Catalog.h"

#include "common/Files.h"
#include "engine/Proxies.h"

#include <vtkPVProxyDefinitionIterator.h>
#include <vtkPVXMLElement.h>
#include <vtkSMDocumentation.h>
#include <vtkSMDoubleRangeDomain.h>
#include <vtkSMProperty.h>
#include <vtkSMProxy.h>
#include <vtkSMProxyDefinitionManager.h>
#include <vtkSMProxyListDomain.h>
#include <vtkSMSession.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMTransferFunctionPresets.h>

#include <sstream>

namespace pvmcp {
namespace {

constexpr std::size_t kMostDocumentedProperties = 40;

struct Definition {
  std::string group;
  std::string type;
  vtkPVXMLElement* xml;

  std::string label() const { return xml->GetAttributeOrDefault("label", type.c_str()); }

  vtkPVXMLElement* readerHint() const {
    vtkPVXMLElement* hints = xml->FindNestedElementByName("Hints");
    return hints ? hints->FindNestedElementByName("ReaderFactory") : nullptr;
  }

  std::string kind() const { return readerHint() ? "reader" : group.substr(0, group.size() - 1); }
  /// Views are made by their type, as in CreateView('XYChartView'); the rest by their label.
  std::string name() const { return group == "views" || group == "representations" ? type : pythonName(label()); }
};

/// The objects whose properties are asked for one by one, by what agents call them.
struct Styled {
  const char* name;
  const char* group;
  const char* type;

  vtkSMProxy* prototype() const { return proxyManager().GetPrototypeProxy(group, type); }
};
constexpr std::array<Styled, 6> kStyled{{{"display", "representations", "UnstructuredGridRepresentation"},
                                         {"chartDisplay", "representations", "XYChartRepresentation"},
                                         {"chartView", "views", "XYChartView"},
                                         {"view", "views", "RenderView"},
                                         {"colormap", "lookup_tables", "PVLookupTable"},
                                         {"legend", "representations", "ScalarBarWidgetRepresentation"}}};

std::vector<Definition> definitions() {
  std::vector<Definition> found;
  for (const char* group : {"sources", "filters", "writers", "representations", "views"}) {
    const auto entry = vtk::TakeSmartPointer(proxyManager().GetProxyDefinitionManager()->NewSingleGroupIterator(group));
    for (entry->GoToFirstItem(); !entry->IsDoneWithTraversal(); entry->GoToNextItem())
      found.push_back({group, entry->GetProxyName(), entry->GetProxyDefinition()});
  }
  return found;
}

std::string flowed(const std::string& text) {
  std::istringstream stream(text);
  return join({std::istream_iterator<std::string>(stream), {}}, " ");
}

std::string documentationOf(vtkPVXMLElement* xml) {
  vtkPVXMLElement* text = xml->FindNestedElementByName("Documentation");
  return text ? flowed(text->GetAttributeOrDefault("long_help", text->GetAttributeOrEmpty("short_help")) +
                       (" " + orEmpty(text->GetCharacterData())))
              : "";
}

std::string documentationOf(vtkSMProperty* property) {
  return property->GetDocumentation() ? flowed(orEmpty(property->GetDocumentation()->GetDescription())) : "";
}

bool isOffered(vtkSMProperty* property) {
  return orEmpty(property->GetPanelVisibility()) != "never" || !filesIn(property).empty();
}

std::string describeProperty(vtkSMProxy* proxy, const std::string& key, std::size_t documentationBytes) {
  vtkSMProperty* property = proxy->GetProperty(key.c_str());
  std::string line = pythonName(proxy, key);
  const JsonValue values = elementsOf(property);
  if (const std::string word = enumerationWord(property); !word.empty())
    line += " = '" + word + "'";
  else if (property->FindDomain("vtkSMArrayListDomain") && values.size() == 5)
    line += " = ['POINTS' or 'CELLS', array]";
  else if (!values.empty())
    line += " = " + shortened(dump(values.size() == 1 ? values[0] : values), 60);

  Strings allowed = allowedWords(property);
  if (auto* choices = property->FindDomain<vtkSMProxyListDomain>())
    for (const auto& type : choices->GetProxyTypes())
      if (vtkSMProxy* choice = proxyManager().GetPrototypeProxy(type.GroupName.c_str(), type.ProxyName.c_str())) {
        Strings names;
        forEachProperty(choice,
                        [&](const std::string& name, vtkSMProperty*) { names.push_back(pythonName(choice, name)); });
        allowed.push_back("'" + orEmpty(choice->GetXMLLabel()) + "' (" + listed(names, documentationBytes > 0 ? 6 : 0) +
                          ")");
      }
  if (!allowed.empty())
    line += "; one of " + listed(allowed, 16);
  if (auto* range = property->FindDomain<vtkSMDoubleRangeDomain>();
      range && range->GetMinimumExists(0) && range->GetMaximumExists(0))
    line += "; from " + dump(rounded(range->GetMinimum(0))) + " to " + dump(rounded(range->GetMaximum(0)));
  const std::string documentation =
      documentationBytes > 0 ? shortened(documentationOf(property), documentationBytes) : "";
  return documentation.empty() ? line : line + ". " + documentation;
}

std::string describeProxy(const Definition& definition) {
  vtkSMProxy* prototype = proxyManager().GetPrototypeProxy(definition.group.c_str(), definition.type.c_str());
  std::vector<std::pair<std::string, vtkSMProperty*>> properties;
  forEachProperty(prototype, [&](const std::string& key, vtkSMProperty* property) {
    if (isOffered(property) || property->FindDomain("vtkSMFileListDomain"))
      properties.emplace_back(key, property);
  });
  std::string text = shortened(documentationOf(definition.xml), 600);
  if (definition.group == "views")
    text += " Make one with CreateView('" + definition.type + "'), and place it with AssignViewToLayout.";
  if (definition.group == "representations")
    text += " Show(source) makes the display that fits; choose its kind with display.SetRepresentationType(name).";
  for (const auto& [key, property] : properties)
    text += "\n  " + describeProperty(prototype, key, properties.size() > kMostDocumentedProperties ? 0 : 120);
  return text;
}

} // namespace

std::size_t catalogSize() {
  return definitions().size() + vtkSMTransferFunctionPresets::GetInstance()->GetNumberOfPresets();
}

std::vector<CatalogEntry> proxyCatalog() {
  std::vector<CatalogEntry> entries;
  std::set<std::string> seen;
  for (const Definition& definition : definitions()) {
    if (endsWith(definition.type, "Base") || definition.xml->FindNestedElementByName("Deprecated") ||
        !seen.insert(definition.name()).second)
      continue;
    std::string terms = definition.type;
    for (unsigned i = 0; i < definition.xml->GetNumberOfNestedElements(); ++i) {
      vtkPVXMLElement* part = definition.xml->GetNestedElement(i);
      terms += std::string(" ") + part->GetAttributeOrDefault("label", part->GetAttributeOrEmpty("name"));
    }
    std::string text = documentationOf(definition.xml);
    if (vtkPVXMLElement* hint = definition.readerHint())
      text = std::string(hint->GetAttributeOrEmpty("file_description")) + " (" +
             hint->GetAttributeOrEmpty("extensions") + "). " + text;
    entries.push_back({definition.name(), definition.kind(), text, terms});
    if (vtkPVXMLElement* hint = definition.readerHint())
      entries.back().label = hint->GetAttributeOrEmpty("extensions");
  }
  for (const Styled& styled : kStyled)
    forEachProperty(styled.prototype(), [&](const std::string& key, vtkSMProperty* property) {
      entries.push_back({styled.name + ("." + pythonName(styled.prototype(), key)), "property",
                         documentationOf(property), join(allowedWords(property), " ")});
    });
  vtkSMTransferFunctionPresets* presets = vtkSMTransferFunctionPresets::GetInstance();
  for (unsigned i = 0; i < presets->GetNumberOfPresets(); ++i)
    entries.push_back({presets->GetPresetName(i), "preset", "A color map preset."});
  return entries;
}

std::string proxyReference(const std::string& kind, const std::string& name) {
  if (kind == "preset")
    return "GetColorTransferFunction(array).ApplyPreset(" + dump(name) + ", True)";
  std::string text;
  for (const Styled& styled : kStyled)
    if (kind == "property" && startsWith(name, styled.name + std::string(".")))
      forEachProperty(styled.prototype(), [&](const std::string& key, vtkSMProperty*) {
        if (endsWith(name, "." + pythonName(styled.prototype(), key)))
          text = styled.name + ("." + describeProperty(styled.prototype(), key, 600));
      });
  for (const Definition& definition : definitions())
    if (text.empty() && definition.name() == name && definition.kind() == kind)
      text = describeProxy(definition);
  return text;
}

} // namespace pvmcp
