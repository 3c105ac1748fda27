#include "engine/snapshot/Rebuilder.h"

#include "common/ScopeExit.h"
#include "engine/snapshot/CameraExtras.h"
#include "engine/snapshot/Tracker.h"
#include "scene/StateFile.h"
#include "scene/Verification.h"

#include <vtkClientServerStreamInstantiator.h>
#include <vtkPVXMLElement.h>
#include <vtkPVXMLParser.h>
#include <vtkSMInputProperty.h>
#include <vtkSMOutputPort.h>
#include <vtkSMPropertyLink.h>
#include <vtkSMProxyLink.h>
#include <vtkSMProxyListDomain.h>
#include <vtkSMProxyLocator.h>
#include <vtkSMProxySelectionModel.h>
#include <vtkSMSelectionLink.h>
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

/// Applies a record to a live proxy. A patch calls one overload for each part, with the old and the wanted value.
class ProxyEditor {
public:
  ProxyEditor(Tracker& tracker, Host& host, vtkSMProxy* proxy, const ProxyRecord& wanted)
      : tracker_(tracker), host_(host), proxy_(proxy), wanted_(wanted) {}

  void operator()(const ExtraXml&, const ExtraXml& xml) {
    setProperties(); // Loading the XML may need the proxy's input to be set.
    loadXml(proxy_, xml.text, nullptr);
    setProperties(); // Loading the XML may have added properties.
    proxy_->MarkModified(proxy_);
  }

  void operator()(const Properties& before, const Properties& after) {
    setProperties();
    if (before.count("ViewSize") > after.count("ViewSize"))
      tracker_.recorder().viewSizes().leaveToWindow(proxy_);
    proxy_->UpdateVTKObjects();
    if (auto* source = vtkSMSourceProxy::SafeDownCast(proxy_); source && !proxy_->IsA("vtkSMRepresentationProxy"))
      source->UpdatePipelineInformation();
  }

  void operator()(const Annotations&, const Annotations& annotations) {
    proxy_->RemoveAllAnnotations();
    for (const auto& [name, value] : annotations)
      proxy_->SetAnnotation(name.c_str(), value.c_str());
  }

  void operator()(const CameraExtras&, const CameraExtras& camera) { setCameraExtras(proxy_, camera); }

  void operator()(const ProxyNames& before, const ProxyNames& after) {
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

  void operator()(const Layout&, const Layout& layout) {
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

  void operator()(const Selections&, const Selections& selections) {
    auto* source = vtkSMSourceProxy::SafeDownCast(proxy_);
    for (unsigned port = 0; port < source->GetNumberOfOutputPorts(); ++port) {
      source->CleanSelectionInputs(port);
      if (const Reference* selection = findIn(selections, port))
        source->SetSelectionInput(port, vtkSMSourceProxy::SafeDownCast(tracker_.proxy(selection->key)),
                                  selection->port);
    }
  }

  void operator()(Applied, Applied applied) { host_.setUnapplied(proxy_, applied == Applied::NotYet); }

  // A proxy gets its kind and its seed as it is made. Files and outputs are SceneRestorer's to check.
  void operator()(const ProxyDefinition&, const ProxyDefinition&) {}
  void operator()(const FileStamps&, const FileStamps&) {}
  void operator()(const OutputIdentity&, const OutputIdentity&) {}

private:
  /// Compares each property with its live value and not with the patch, since setting one can change another.
  void setProperties() {
    for (const auto& [name, wanted] : wanted_.properties) {
      vtkSMProperty* property = proxy_->GetProperty(name.c_str());
      if (!property || !Recorder::isRecorded(name))
        continue;
      if (!wanted.choices.proxies.empty())
        addChoices(property, wanted.choices);
      if (tracker_.recorder().values(proxy_, property) != wanted.values)
        property->IsA("vtkSMProxyProperty") ? setReferences(property, wanted.values)
                                            : setValues(property, wanted.values);
      if (isColor(wanted.values))
        linkToPalette(name, wanted.paletteColor);
    }
  }

  void addChoices(vtkSMProperty* property, const Choices& choices) const {
    auto* domain = property->FindDomain<vtkSMProxyListDomain>();
    for (const Reference& choice : choices.proxies)
      if (domain && !domain->HasProxy(tracker_.proxy(choice.key)))
        domain->AddProxy(tracker_.proxy(choice.key));
  }

  void setReferences(vtkSMProperty* property, const Values& references) const {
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

  void linkToPalette(const std::string& property, const std::string& color) const {
    vtkSMSettingsProxy* colors = palette();
    const std::string linked = orEmpty(colors->GetSourcePropertyName(proxy_, property.c_str()));
    if (linked != color && !linked.empty())
      colors->RemoveLink(linked.c_str(), proxy_, property.c_str());
    if (linked != color && !color.empty())
      colors->AddLink(color.c_str(), proxy_, property.c_str(), true);
  }

  Tracker& tracker_;
  Host& host_;
  vtkSMProxy* proxy_;
  const ProxyRecord& wanted_;
};

// The GUI and the animation answer some edits with edits of their own, which a further pass corrects.
constexpr int kMostPasses = 4;

/// One go at making a patch's edits to the live scene.
class RebuildPass {
public:
  RebuildPass(Tracker& tracker, Host& host, const Patch& patch)
      : tracker_(tracker), host_(host), manager_(proxyManager()), patch_(patch) {
    for (const ProxyKey key : patch.proxies())
      alive_.emplace_back(tracker.proxy(key));
  }

  /// Gives the scene that it reached.
  ScenePtr run() {
    makeMissingProxies();
    for (const auto& link : editsBetween(patch_.before().session().links, patch_.after().session().links))
      if (link.before)
        manager_.UnRegisterLink(link.name.c_str());
    updateProxies();
    // Against the session as it is now, since registering a proxy may have made it active.
    forEachDifferingPart(tracker_.recorder().session(), patch_.after().session(), *this);
    for (const ProxyKey key : patch_.removalOrder())
      if (!keys::isFixed(key))
        editorOf(key)(patch_.before().proxy(key).names, {});
    orderSameNamedSources();
    unregisterUnusedSelections();
    return tracker_.capture(); // While the removed proxies live, so that data in memory can be kept.
  }

  void operator()(const Links& live, const Links& wanted) {
    for (const auto& link : editsBetween(live, wanted))
      if (link.after)
        manager_.RegisterLink(link.name.c_str(), makeLink(link.name, *link.after));
  }

  void operator()(const ActiveObjects&, const ActiveObjects& wanted) {
    for (const char* model : kSelectionModels) // The view first, which may choose a source by itself.
      if (const ActiveObject* object = findIn(wanted, model);
          object && tracker_.recorder().session().active[model] != *object)
        activate(model, *object);
  }

private:
  ProxyEditor editorOf(ProxyKey key) { return {tracker_, host_, tracker_.proxy(key), patch_.after().proxy(key)}; }

  void makeMissingProxies() {
    for (const ProxyKey key : patch_.proxies()) {
      if (!patch_.adds(key) || keys::isFixed(key) || (tracker_.proxy(key) && holdsDataInMemory(tracker_.proxy(key))))
        continue;
      const ProxyRecord& record = patch_.after().proxy(key);
      const char* group = record.definition.group.c_str();
      const char* type = record.definition.type.c_str();
      if (!manager_.HasDefinition(group, type))
        throw std::runtime_error(
            fmt::format("this ParaView has no {} ({}); load the plugin that provides it", type, group));
      vtkSMProxy* proxy = alive_.emplace_back(vtk::TakeSmartPointer(manager_.NewProxy(group, type)));
      tracker_.bind(key, proxy);
      made_.insert(key);
      if (record.output.seed != 0)
        tracker_.recorder().repeatability().setSeed(proxy, record.output.seed);
    }
    // Like ParaView's pipeline controller, this gives each proxy of a proxy list domain its owner's location.
    for (const ProxyKey key : made_)
      for (const auto& [name, property] : patch_.after().proxy(key).properties)
        for (const Reference& choice : property.choices.proxies)
          if (vtkSMProxy* option = tracker_.proxy(choice.key); made_.count(choice.key) != 0)
            option->SetLocation(option->GetLocation() | tracker_.proxy(key)->GetLocation());
  }

  void updateProxies() {
    enableLinks(false); // Both ends of a link get their own values.
    const ScopeExit resume([this] { enableLinks(true); });
    for (const ProxyKey key : patch_.updateOrder()) {
      // A fixed proxy cannot be created, so one that this ParaView lacks is skipped.
      if (keys::isFixed(key) && patch_.adds(key))
        continue;
      vtkSMProxy* proxy = tracker_.proxy(key);
      tracker_.touch(proxy);
      if (made_.count(key) != 0)
        vtkSMSettingsProxy::ProcessPropertyLinks(proxy);
      patch_.visitProxy(key, editorOf(key));
      proxy->UpdateVTKObjects();
    }
  }

  void enableLinks(bool enabled) {
    for (int i = 0; i < manager_.GetNumberOfLinks(); ++i)
      manager_.GetRegisteredLink(manager_.GetLinkName(i))->SetEnabled(enabled);
  }

  vtkSmartPointer<vtkSMLink> makeLink(const std::string& name, const Link& record) const {
    auto link = vtk::TakeSmartPointer(
        vtkSMLink::SafeDownCast(vtkClientServerStreamInstantiator::CreateInstance(record.className.c_str())));
    if (!link)
      throw std::runtime_error("this ParaView cannot make the link " + name);
    for (const LinkEnd& end : record.ends) {
      vtkSMProxy* proxy = tracker_.proxy(end.proxy.key);
      const int direction = end.isInput ? vtkSMLink::INPUT : vtkSMLink::OUTPUT;
      if (auto* properties = vtkSMPropertyLink::SafeDownCast(link)) {
        properties->AddLinkedProperty(proxy, end.property.value_or("").c_str(), direction);
      } else if (auto* selections = vtkSMSelectionLink::SafeDownCast(link)) {
        selections->SetConvertToIndices(record.convertsToIndices.value_or(true));
        selections->AddLinkedSelection(proxy, direction);
      } else if (auto* proxies = vtkSMProxyLink::SafeDownCast(link)) {
        proxies->AddLinkedProxy(proxy, direction);
      }
    }
    return link;
  }

  void activate(const char* name, const ActiveObject& object) {
    const auto item = [&](const Reference& reference) -> vtkSMProxy* {
      auto* source = vtkSMSourceProxy::SafeDownCast(tracker_.proxy(reference.key));
      return source && reference.port != 0 ? source->GetOutputPort(reference.port) : tracker_.proxy(reference.key);
    };
    vtkSMProxySelectionModel* model = manager_.GetSelectionModel(name);
    model->SetCurrentProxy(item(object.current), vtkSMProxySelectionModel::CLEAR_AND_SELECT);
    vtkSMProxySelectionModel::SelectionType selection;
    for (const Reference& reference : object.selected)
      selection.emplace_back(item(reference));
    if (!selection.empty())
      model->Select(selection, vtkSMProxySelectionModel::CLEAR_AND_SELECT);
  }

  /// ParaView 6.1 registers the selection, and crashes on a state file in which no source has it.
  void unregisterUnusedSelections() {
    vtkSMProxy* selection = manager_.GetProxy("selections", "AppendSelections");
    if (!selection)
      return;
    for (const Named& entry : registered(ProxyKind::Source))
      if (auto* source = vtkSMSourceProxy::SafeDownCast(entry.proxy))
        for (unsigned port = 0; port < source->GetNumberOfOutputPorts(); ++port)
          if (source->GetSelectionInput(port) == selection)
            return;
    while (const char* name = manager_.GetProxyName("selections", 0U))
      manager_.UnRegisterProxy("selections", std::string(name).c_str(), manager_.GetProxy("selections", name));
  }

  /// FindSource gives the first registered source of a name, so the others are registered again in order of rank.
  void orderSameNamedSources() {
    std::multimap<int, std::pair<ProxyKey, ProxyName>> ranked;
    for (const ProxyKey key : patch_.proxies())
      for (const ProxyName& name : patch_.after().proxy(key).names)
        if (name.rank != 0 && patch_.before().proxy(key).names != patch_.after().proxy(key).names)
          ranked.emplace(name.rank, std::pair(key, name));
    for (const auto& [rank, entry] : ranked) {
      const ProxyNames own{entry.second};
      const ProxyNames aside{{groupOf(ProxyKind::Source), entry.second.name + " "}};
      editorOf(entry.first)(own, aside);
      editorOf(entry.first)(aside, own);
    }
  }

  Tracker& tracker_;
  Host& host_;
  vtkSMSessionProxyManager& manager_;
  const Patch& patch_;
  std::set<ProxyKey> made_;
  std::vector<vtkSmartPointer<vtkSMProxy>> alive_;
};

} // namespace

Strings rebuild(Tracker& tracker, Host& host, const Scene& target) {
  Strings remaining;
  ScenePtr current = tracker.capture();
  for (int pass = 0; pass < kMostPasses && (pass == 0 || !remaining.empty()); ++pass) {
    current = RebuildPass(tracker, host, {*current, target}).run();
    remaining = mismatches(target, *current);
  }
  return remaining;
}

} // namespace pvmcp
