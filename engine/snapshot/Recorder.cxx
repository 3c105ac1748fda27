#include "engine/snapshot/Recorder.h"

#include "engine/StringLists.h"
#include "engine/snapshot/CameraExtras.h"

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

#include <sstream>

namespace pvmcp {
namespace {

/// What a proxy saves beyond its properties.
vtkSmartPointer<vtkPVXMLElement> extraXml(vtkSMProxy* proxy) {
  vtkNew<vtkSMNamedPropertyIterator> none;
  none->SetProxy(proxy);
  selectNoProperties(none);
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

bool Recorder::isRecorded(const std::string& property) {
  return property != "CacheKey" && property != "UseCache";
}

Reference Recorder::reference(const Port& port) const {
  return port.proxy ? Reference{keyOf_(port.proxy), port.index} : Reference();
}

Values Recorder::values(vtkSMProxy* proxy, vtkSMProperty* property) {
  Values values = valuesOf(property);
  if (!filesIn(property).empty())
    for (Element& name : values)
      name.value = readerFiles_.placeOf(proxy, *name.text());
  auto* proxies = vtkSMProxyProperty::SafeDownCast(property);
  auto* input = vtkSMInputProperty::SafeDownCast(property);
  const unsigned count = proxies ? proxies->GetNumberOfProxies() : 0;
  if (count == 1 && !proxies->GetProxy(0)) // A single null proxy is recorded like an empty list.
    return values;
  for (unsigned i = 0; i < count; ++i)
    values.push_back({reference({proxies->GetProxy(i), input ? input->GetOutputPortForConnection(i) : 0})});
  return values;
}

Property Recorder::recordProperty(vtkSMProxy* proxy, const std::string& name, vtkSMProperty* property) {
  Property record{values(proxy, property)};
  const bool holdsProxies = property->IsA("vtkSMProxyProperty");
  record.isCustom = holdsProxies ? !record.values.empty()
                                 : !property->IsValueDefault() || (isColor(record.values) && property->GetHints());
  if (std::string alias = pythonName(proxy, name); alias != name)
    record.pythonName = std::move(alias);
  record.word = enumerationWord(property);
  if (vtkSMSettingsProxy* colors = isColor(record.values) ? palette() : nullptr)
    record.paletteColor = orEmpty(colors->GetSourcePropertyName(proxy, name.c_str()));
  if (auto* domain = holdsProxies ? property->FindDomain<vtkSMProxyListDomain>() : nullptr)
    for (unsigned i = 0; i < domain->GetNumberOfProxies(); ++i) {
      record.choices.domain = orEmpty(domain->GetXMLName());
      record.choices.proxies.push_back(reference({domain->GetProxy(i)}));
    }
  return record;
}

Layout Recorder::recordLayout(vtkSMProxy* proxy) const {
  auto* layout = vtkSMViewLayoutProxy::SafeDownCast(proxy);
  const auto xml = extraXml(layout);
  vtkPVXMLElement* cells = xml->FindNestedElementByName("Layout");
  Layout record;
  for (unsigned i = 0; i < cells->GetNumberOfNestedElements(); ++i) {
    LayoutCell& cell = record.cells.emplace_back();
    cells->GetNestedElement(i)->GetScalarAttribute("direction", &cell.direction);
    if (cell.direction != 0)
      cell.fraction = layout->GetSplitFraction(static_cast<int>(i));
    if (int view = 0; cells->GetNestedElement(i)->GetScalarAttribute("view", &view) && view != 0)
      cell.view = reference({layout->GetView(static_cast<int>(i))});
  }
  if (layout->GetMaximizedCell() >= 0)
    record.maximized = layout->GetMaximizedCell();
  return record;
}

ProxyRecord Recorder::record(vtkSMProxy* proxy) {
  ProxyRecord record{definitions_.definitionOf(proxy)};
  forEachProperty(proxy, [&](const std::string& name, vtkSMProperty* property) {
    if (isRecorded(name) && (name != "ViewSize" || viewSizes_.isChosen(proxy)))
      record.properties[name] = recordProperty(proxy, name, property);
    if (!filesIn(property).empty())
      record.files = readerFiles_.stampsOf(proxy);
  });
  for (int i = 0; i < proxy->GetNumberOfAnnotations(); ++i)
    record.annotations[proxy->GetAnnotationKeyAt(i)] = orEmpty(proxy->GetAnnotation(proxy->GetAnnotationKeyAt(i)));
  if (auto* source = vtkSMSourceProxy::SafeDownCast(proxy); source && source->GetOutputPortsCreated())
    for (unsigned port = 0; port < source->GetNumberOfOutputPorts(); ++port)
      if (vtkSMProxy* selection = source->GetSelectionInput(port))
        record.selections[port] = reference({selection, source->GetSelectionInputPort(port)});
  record.camera = cameraExtrasOf(proxy);
  record.output.seed = repeatability_.seedOf(proxy);
  record.applied = host_.isUnapplied(proxy) ? Applied::NotYet : Applied::Yes;
  if (proxy->IsA("vtkSMViewLayoutProxy"))
    record.layout = recordLayout(proxy);
  for (const char* kind :
       {"vtkSMSelfGeneratingSourceProxy", "vtkSMMultiplexerSourceProxy", "vtkSMComparativeAnimationCueProxy"})
    if (proxy->IsA(kind))
      record.xml.text = extraXmlText(proxy);
  return record;
}

Links Recorder::links() const {
  Links links;
  vtkSMSessionProxyManager& manager = proxyManager();
  for (int index = 0; index < manager.GetNumberOfLinks(); ++index) {
    const std::string name = manager.GetLinkName(index);
    vtkSMLink* link = manager.GetRegisteredLink(name.c_str());
    Link& record = links[name] = {link->GetClassName()};
    for (int i = 0; i < static_cast<int>(link->GetNumberOfLinkedObjects()); ++i) {
      if (!link->GetLinkedProxy(i))
        continue;
      record.ends.push_back(
          {reference({link->GetLinkedProxy(i)}), (link->GetLinkedObjectDirection(i) & vtkSMLink::INPUT) != 0});
      if (auto* properties = vtkSMPropertyLink::SafeDownCast(link))
        record.ends.back().property = orEmpty(properties->GetLinkedPropertyName(i));
    }
    if (auto* selections = vtkSMSelectionLink::SafeDownCast(link))
      record.convertsToIndices = selections->GetConvertToIndices();
  }
  return links;
}

SessionRecord Recorder::session() const {
  SessionRecord record{links()};
  record.paraview = paraViewVersion().text();
  for (const Named& view : registered(ProxyKind::View))
    record.views.push_back(keyOf_(view.proxy));
  std::sort(record.views.begin(), record.views.end());
  for (const char* name : kSelectionModels) {
    ActiveObject& object = record.active[name] = {reference(active(name))};
    // A single selected proxy is the current one. It is not recorded, since the GUI and Python list it differently.
    vtkSMProxySelectionModel* model = proxyManager().GetSelectionModel(name);
    if (model && model->GetNumberOfSelectedProxies() > 1)
      for (const auto& selected : model->GetSelection())
        object.selected.push_back(reference(asPort(selected)));
  }
  return record;
}

} // namespace pvmcp
