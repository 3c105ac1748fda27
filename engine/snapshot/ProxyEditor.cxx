#include "engine/snapshot/ProxyEditor.h"

#include "engine/snapshot/CameraExtras.h"
#include "engine/snapshot/Tracker.h"
#include "scene/StateFile.h"

#include <vtkPVXMLElement.h>
#include <vtkPVXMLParser.h>
#include <vtkSMInputProperty.h>
#include <vtkSMProxyListDomain.h>
#include <vtkSMProxyLocator.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSettingsProxy.h>
#include <vtkSMSourceProxy.h>
#include <vtkSMViewLayoutProxy.h>

namespace pvmcp {
namespace {

void loadXml(vtkSMProxy* proxy, const std::string& content, vtkSMProxyLocator* locator) {
  vtkNew<vtkPVXMLParser> parser;
  if (!parser->Parse(("<Proxy>" + content + "</Proxy>").c_str()) ||
      !proxy->LoadXMLState(parser->GetRootElement(), locator))
    throw std::runtime_error("ParaView refused the stored state of a " + orEmpty(proxy->GetXMLName()));
}

} // namespace

void ProxyEditor::operator()(const ExtraXml&, const ExtraXml& xml) {
  setProperties(); // Loading the XML may need the proxy's input to be set.
  loadXml(proxy_, xml.text, nullptr);
  setProperties(); // Loading the XML may have added properties.
  proxy_->MarkModified(proxy_);
}

void ProxyEditor::operator()(const Properties& before, const Properties& after) {
  setProperties();
  if (before.count("ViewSize") > after.count("ViewSize"))
    tracker_.recorder().viewSizes().leaveToWindow(proxy_);
  proxy_->UpdateVTKObjects();
  if (auto* source = vtkSMSourceProxy::SafeDownCast(proxy_); source && !proxy_->IsA("vtkSMRepresentationProxy"))
    source->UpdatePipelineInformation();
}

void ProxyEditor::operator()(const Annotations&, const Annotations& annotations) {
  proxy_->RemoveAllAnnotations();
  for (const auto& [name, value] : annotations)
    proxy_->SetAnnotation(name.c_str(), value.c_str());
}

void ProxyEditor::operator()(const CameraExtras&, const CameraExtras& camera) {
  setCameraExtras(proxy_, camera);
}

void ProxyEditor::operator()(const ProxyNames& before, const ProxyNames& after) {
  if (keys::isFixed(tracker_.keyAt(proxy_))) // The GUI and pvpython register the fixed proxies under different names.
    return;
  const auto placesOf = [&](const ProxyNames& names) {
    std::set<std::pair<std::string, std::string>> places;
    for (const ProxyName& name : names)
      places.insert(
          name.registration(name.owner == ProxyKey::None ? "" : tracker_.proxy(name.owner)->GetGlobalIDAsString()));
    return places;
  };
  const auto from = placesOf(before);
  const auto to = placesOf(after);
  // The new names are registered first, since the GUI drops a proxy as soon as it has no name.
  for (const auto& [group, name] : to)
    if (from.count({group, name}) == 0)
      proxyManager().RegisterProxy(group.c_str(), name.c_str(), proxy_);
  for (const auto& [group, name] : from)
    if (to.count({group, name}) == 0)
      proxyManager().UnRegisterProxy(group.c_str(), name.c_str(), proxy_);
}

void ProxyEditor::operator()(const Layout&, const Layout& layout) {
  vtkNew<vtkSMProxyLocator> locator;
  const std::string xml = layoutXml(layout, [&](const Reference& reference) {
    vtkSMProxy* view = tracker_.proxy(reference.key);
    if (view)
      locator->AssignProxy(view->GetGlobalID(), view);
    return view ? view->GetGlobalID() : 0;
  });
  auto* proxy = vtkSMViewLayoutProxy::SafeDownCast(proxy_);
  proxy->RestoreMaximizedState();
  loadXml(proxy, xml, locator);
  if (layout.maximized)
    proxy->MaximizeCell(*layout.maximized);
}

void ProxyEditor::operator()(const Selections&, const Selections& selections) {
  auto* source = vtkSMSourceProxy::SafeDownCast(proxy_);
  for (unsigned port = 0; port < source->GetNumberOfOutputPorts(); ++port) {
    source->CleanSelectionInputs(port);
    if (const Reference* selection = findIn(selections, port))
      source->SetSelectionInput(port, vtkSMSourceProxy::SafeDownCast(tracker_.proxy(selection->key)), selection->port);
  }
}

void ProxyEditor::operator()(Applied, Applied applied) {
  host_.setUnapplied(proxy_, applied == Applied::NotYet);
}

/// Compares each property with its live value and not with the patch, since setting one can change another.
void ProxyEditor::setProperties() {
  for (const auto& [name, wanted] : wanted_.properties) {
    vtkSMProperty* property = proxy_->GetProperty(name.c_str());
    if (!property || !Recorder::isRecorded(name))
      continue;
    if (!wanted.choices.proxies.empty())
      addChoices(property, wanted.choices);
    if (tracker_.recorder().values(proxy_, property) != wanted.values)
      property->IsA("vtkSMProxyProperty") ? setReferences(property, wanted.values) : setValues(property, wanted.values);
    if (isColor(wanted.values))
      linkToPalette(name, wanted.paletteColor);
  }
}

void ProxyEditor::addChoices(vtkSMProperty* property, const Choices& choices) const {
  auto* domain = property->FindDomain<vtkSMProxyListDomain>();
  for (const Reference& choice : choices.proxies)
    if (domain && !domain->HasProxy(tracker_.proxy(choice.key)))
      domain->AddProxy(tracker_.proxy(choice.key));
}

void ProxyEditor::setReferences(vtkSMProperty* property, const Values& references) const {
  std::vector<vtkSMProxy*> proxies;
  std::vector<unsigned> ports;
  for (const Element& element : references) {
    const auto& reference = std::get<Reference>(element.value);
    proxies.push_back(tracker_.proxy(reference.key));
    ports.push_back(reference.port);
  }
  const auto count = static_cast<unsigned>(proxies.size());
  if (auto* input = vtkSMInputProperty::SafeDownCast(property))
    input->SetProxies(count, proxies.data(), ports.data());
  else
    vtkSMProxyProperty::SafeDownCast(property)->SetProxies(count, proxies.data());
}

void ProxyEditor::linkToPalette(const std::string& property, const std::string& color) const {
  vtkSMSettingsProxy* colors = palette();
  const std::string linked = orEmpty(colors->GetSourcePropertyName(proxy_, property.c_str()));
  if (linked != color && !linked.empty())
    colors->RemoveLink(linked.c_str(), proxy_, property.c_str());
  if (linked != color && !color.empty())
    colors->AddLink(color.c_str(), proxy_, property.c_str(), true);
}

} // namespace pvmcp
