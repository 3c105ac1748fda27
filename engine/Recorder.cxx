#include "engine/Recorder.h"

#include "engine/CameraExtras.h"

#include <vtkNew.h>
#include <vtkPVXMLElement.h>
#include <vtkSMInputProperty.h>
#include <vtkSMNamedPropertyIterator.h>
#include <vtkSMPropertyLink.h>
#include <vtkSMProxyListDomain.h>
#include <vtkSMProxyManager.h>
#include <vtkSMProxySelectionModel.h>
#include <vtkSMSelectionLink.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSettingsProxy.h>
#include <vtkSMSourceProxy.h>
#include <vtkSMViewLayoutProxy.h>
#include <vtkSMViewProxy.h>
#include <vtkStringList.h>

#include <sstream>

namespace pvmcp {
namespace {

/// What a proxy saves beyond its properties.
vtkSmartPointer<vtkPVXMLElement> extraXml(vtkSMProxy* proxy) {
  vtkNew<vtkSMNamedPropertyIterator> none;
  none->SetProxy(proxy);
  none->SetPropertyNames(vtkNew<vtkStringList>());
  return vtk::TakeSmartPointer(proxy->SaveXMLState(nullptr, none));
}

std::string extraXmlText(vtkSMProxy* proxy) {
  std::ostringstream text;
  const auto xml = extraXml(proxy);
  for (unsigned i = 0; i < xml->GetNumberOfNestedElements(); ++i)
    if (orEmpty(xml->GetNestedElement(i)->GetName()) != "Annotation")
      xml->GetNestedElement(i)->PrintXML(text, vtkIndent());
  return text.str();
}

} // namespace

vtkSMSettingsProxy* palette() {
  return vtkSMSettingsProxy::SafeDownCast(proxyManager().GetProxy("settings", "ColorPalette"));
}

std::string paraViewVersion() {
  return std::to_string(vtkSMProxyManager::GetVersionMajor()) + "." +
         std::to_string(vtkSMProxyManager::GetVersionMinor()) + "." +
         std::to_string(vtkSMProxyManager::GetVersionPatch());
}

bool Recorder::isRecorded(const std::string& property) {
  return property != "CacheKey" && property != "UseCache";
}

Json Recorder::reference(const Port& port) const {
  if (!port.proxy)
    return nullptr;
  Json reference{{"ref", keyOf_(port.proxy)}};
  if (port.index != 0)
    reference["port"] = port.index;
  return reference;
}

Json Recorder::values(vtkSMProxy* proxy, vtkSMProperty* property) {
  auto* proxies = vtkSMProxyProperty::SafeDownCast(property);
  if (!proxies) {
    Json elements = elementsOf(property);
    if (!filesIn(property).empty())
      for (Json& name : elements)
        name = name.is_string() ? Json(readerFiles_.placeOf(proxy, name)) : name;
    return elements;
  }
  auto* input = vtkSMInputProperty::SafeDownCast(property);
  Json references = Json::array();
  for (unsigned i = 0; i < proxies->GetNumberOfProxies(); ++i)
    references.push_back(reference({proxies->GetProxy(i), input ? input->GetOutputPortForConnection(i) : 0}));
  return references == Json::array({nullptr}) ? Json::array() : references; // Two spellings of "none".
}

void Recorder::recordProperty(vtkSMProxy* proxy, const std::string& name, vtkSMProperty* property, Json& record) {
  const Json& stored = record["props"][name] = values(proxy, property);
  const bool isColour = stored.size() == 3 && stored[0].is_number_float();
  const bool holdsProxies = property->IsA("vtkSMProxyProperty");
  if (holdsProxies ? !stored.empty() : !property->IsValueDefault() || (isColour && property->GetHints()))
    record["custom"].push_back(name);
  if (const std::string alias = pythonName(property, name); alias != name)
    record["labels"][name] = alias;
  if (const std::string word = enumerationWord(property); !word.empty())
    record["enums"][name] = word;
  if (vtkSMSettingsProxy* colours = isColour ? palette() : nullptr)
    if (const char* colour = colours->GetSourcePropertyName(proxy, name.c_str()))
      record["palette"][name] = colour;
  if (!filesIn(property).empty())
    record["files"] = readerFiles_.stampsOf(proxy);
  if (auto* domain = holdsProxies ? property->FindDomain<vtkSMProxyListDomain>() : nullptr)
    for (unsigned i = 0; i < domain->GetNumberOfProxies(); ++i) {
      record["choices"][name]["domain"] = orEmpty(domain->GetXMLName());
      record["choices"][name]["proxies"].push_back(reference({domain->GetProxy(i)}));
    }
}

void Recorder::recordLayout(vtkSMProxy* proxy, Json& record) const {
  auto* layout = vtkSMViewLayoutProxy::SafeDownCast(proxy);
  const auto xml = extraXml(layout);
  vtkPVXMLElement* cells = xml->FindNestedElementByName("Layout");
  for (unsigned i = 0; i < cells->GetNumberOfNestedElements(); ++i) {
    int direction = 0;
    int view = 0;
    cells->GetNestedElement(i)->GetScalarAttribute("direction", &direction);
    cells->GetNestedElement(i)->GetScalarAttribute("view", &view);
    const auto cell = static_cast<int>(i);
    record["cells"].push_back({{"direction", direction},
                               {"fraction", direction != 0 ? layout->GetSplitFraction(cell) : 0.5},
                               {"view", reference({view != 0 ? layout->GetView(cell) : nullptr})}});
  }
  if (layout->GetMaximizedCell() >= 0)
    record["maximized"] = layout->GetMaximizedCell();
}

Json Recorder::record(vtkSMProxy* proxy) {
  Json record{
      {"group", orEmpty(proxy->GetXMLGroup())}, {"type", orEmpty(proxy->GetXMLName())}, {"props", Json::object()}};
  forEachProperty(proxy, [&](const std::string& name, vtkSMProperty* property) {
    if (isRecorded(name) && (name != "ViewSize" || viewSizes_.isChosen(proxy)))
      recordProperty(proxy, name, property, record);
  });
  for (int i = 0; i < proxy->GetNumberOfAnnotations(); ++i)
    record["annotations"][proxy->GetAnnotationKeyAt(i)] = orEmpty(proxy->GetAnnotation(proxy->GetAnnotationKeyAt(i)));

  if (auto* source = vtkSMSourceProxy::SafeDownCast(proxy); source && source->GetOutputPortsCreated())
    for (unsigned port = 0; port < source->GetNumberOfOutputPorts(); ++port)
      if (vtkSMProxy* selection = source->GetSelectionInput(port))
        record["selections"][std::to_string(port)] = reference({selection, source->GetSelectionInputPort(port)});
  setIfAny(record, "camera", cameraExtrasOf(proxy));
  setIfAny(record, "origin", definitions_.originOf(proxy));
  if (const int seed = repeatability_.seedOf(proxy); seed != 0)
    record["seed"] = seed;
  if (host_.isUnapplied(proxy))
    record["unapplied"] = true;
  if (proxy->IsA("vtkSMViewLayoutProxy"))
    recordLayout(proxy, record);
  for (const char* kind :
       {"vtkSMSelfGeneratingSourceProxy", "vtkSMMultiplexerSourceProxy", "vtkSMComparativeAnimationCueProxy"})
    if (proxy->IsA(kind))
      record["xml"] = extraXmlText(proxy);
  return record;
}

Json Recorder::links() const {
  Json links = Json::object();
  vtkSMSessionProxyManager& manager = proxyManager();
  for (int index = 0; index < manager.GetNumberOfLinks(); ++index) {
    const std::string name = manager.GetLinkName(index);
    vtkSMLink* link = manager.GetRegisteredLink(name.c_str());
    Json ends = Json::array();
    for (int i = 0; i < static_cast<int>(link->GetNumberOfLinkedObjects()); ++i) {
      if (!link->GetLinkedProxy(i))
        continue;
      Json& end = ends.emplace_back(reference({link->GetLinkedProxy(i)}));
      end["input"] = (link->GetLinkedObjectDirection(i) & vtkSMLink::INPUT) != 0;
      if (auto* properties = vtkSMPropertyLink::SafeDownCast(link))
        end["property"] = orEmpty(properties->GetLinkedPropertyName(i));
    }
    links[name] = {{"class", link->GetClassName()}, {"ends", ends}};
    if (auto* selections = vtkSMSelectionLink::SafeDownCast(link))
      links[name]["indices"] = selections->GetConvertToIndices();
  }
  return links;
}

Json Recorder::scene() const {
  Json scene{{"type", "scene"}, {"paraview", paraViewVersion()}, {"links", links()}, {"views", Json::array()}};
  for (const Named& view : registered("views"))
    scene["views"].push_back(keyOf_(view.proxy));
  std::sort(scene["views"].begin(), scene["views"].end());
  for (const char* name : {"ActiveSources", "ActiveView"}) {
    scene[name] = {{"current", reference(active(name))}};
    // With one selected, it is the current one. The GUI and Python disagree on whether to list it.
    vtkSMProxySelectionModel* model = proxyManager().GetSelectionModel(name);
    if (model && model->GetNumberOfSelectedProxies() > 1)
      for (const auto& selected : model->GetSelection())
        scene[name]["selected"].push_back(reference(asPort(selected)));
  }
  return scene;
}

} // namespace pvmcp
