#include "engine/Rebuilder.h"

#include "common/ScopeExit.h"
#include "engine/CameraExtras.h"
#include "engine/Tracker.h"
#include "history/StateNames.h"

#include <vtkClientServerStreamInstantiator.h>
#include <vtkCollection.h>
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

// The GUI and the animation answer some edits with edits of their own, which a further pass corrects.
constexpr int kMostPasses = 4;

void loadXml(vtkSMProxy* proxy, const std::string& content, vtkSMProxyLocator* locator) {
  vtkNew<vtkPVXMLParser> parser;
  if (!parser->Parse(("<Proxy>" + content + "</Proxy>").c_str()) ||
      !proxy->LoadXMLState(parser->GetRootElement(), locator))
    throw std::runtime_error("ParaView refused the stored state of a " + orEmpty(proxy->GetXMLName()));
}

/// One go at the difference between two states.
class Pass {
public:
  Pass(Tracker& tracker, Host& host, const State& current, const State& target)
      : tracker_(tracker), host_(host), manager_(proxyManager()), current_(current), target_(target) {
    for (const Key key : differingKeys(current, target)) {
      if (key == keys::kScene || (keys::isFixed(key) && !(current.find(key) && target.find(key))))
        continue;
      (target.find(key) ? wanted_ : doomed_)[key] = (target.find(key) ? target : current).json(key);
      alive_.emplace_back(tracker.proxy(key));
    }
  }

  /// Gives the state that it reached.
  StatePtr run() {
    makeMissingProxies();
    removeLinks();
    {
      enableLinks(false); // Both ends of a link get their own values.
      const ScopeExit resume([this] { enableLinks(true); });
      for (const Key key : dependencyOrder(wanted_))
        update(key, wanted_[key]);
    }
    addLinks();
    activate("ActiveView");
    activate("ActiveSources");
    removeProxies();
    orderNamesakes();
    return tracker_.capture(); // While the removed proxies live, so that data in memory can be kept.
  }

private:
  vtkSMProxy* resolve(const Json& reference) const {
    return reference.is_null() ? nullptr : tracker_.proxy(reference["ref"]);
  }

  void makeMissingProxies() {
    for (const auto& [key, record] : wanted_) {
      if (current_.find(key) || (tracker_.proxy(key) && holdsDataInMemory(tracker_.proxy(key))))
        continue;
      const std::string group = record["group"];
      const std::string type = record["type"];
      if (!manager_.HasDefinition(group.c_str(), type.c_str()))
        throw std::runtime_error("this ParaView has no " + type + " (" + group + "); load the plugin that provides it");
      vtkSMProxy* proxy = alive_.emplace_back(vtk::TakeSmartPointer(manager_.NewProxy(group.c_str(), type.c_str())));
      tracker_.bind(key, proxy);
      made_.insert(key);
      if (record.contains("seed"))
        tracker_.recorder().repeatability().setSeed(proxy, record["seed"]);
    }
    // As ParaView's pipeline controller does: a choice lives wherever its owner does.
    for (const Key key : made_)
      for (const Json& choices : member(wanted_[key], "choices"))
        for (const Json& choice : choices["proxies"])
          if (vtkSMProxy* option = resolve(choice); made_.count(choice["ref"]) != 0)
            option->SetLocation(option->GetLocation() | tracker_.proxy(key)->GetLocation());
  }

  void update(Key key, const Json& record) {
    vtkSMProxy* proxy = tracker_.proxy(key);
    const Json old = current_.json(key);
    const auto differs = [&](const char* part) { return member(old, part) != member(record, part); };
    tracker_.touch(proxy);
    if (differs("choices"))
      setChoices(proxy, member(record, "choices"));
    if (made_.count(key) != 0)
      vtkSMSettingsProxy::ProcessPropertyLinks(proxy);
    setProperties(proxy, record);
    if (differs("xml")) {
      loadXml(proxy, textOf(record, "xml"), nullptr);
      setProperties(proxy, record); // That may have brought more of them.
      proxy->MarkModified(proxy);
    }
    if (member(old, "props").contains("ViewSize") && !record["props"].contains("ViewSize"))
      tracker_.recorder().viewSizes().leaveToWindow(proxy);
    if (differs("annotations")) {
      proxy->RemoveAllAnnotations();
      for (const auto& [name, value] : member(record, "annotations").items())
        proxy->SetAnnotation(name.c_str(), value.get<std::string>().c_str());
    }
    proxy->UpdateVTKObjects();
    if (differs("camera"))
      setCameraExtras(proxy, member(record, "camera"));
    auto* source = vtkSMSourceProxy::SafeDownCast(proxy);
    if (source && !proxy->IsA("vtkSMRepresentationProxy") && differs("props"))
      source->UpdatePipelineInformation();

    if (!keys::isFixed(key) && differs("names"))
      rename(proxy, member(old, "names"), member(record, "names"));
    if (differs("cells") || differs("maximized"))
      setCells(vtkSMViewLayoutProxy::SafeDownCast(proxy), record);
    if (differs("selections"))
      setSelections(source, member(record, "selections"));
    if (differs("unapplied"))
      host_.setUnapplied(proxy, record.contains("unapplied"));
  }

  void setChoices(vtkSMProxy* proxy, const Json& choices) {
    for (const auto& [name, choice] : choices.items()) {
      vtkSMProperty* property = proxy->GetProperty(name.c_str());
      auto* domain = property ? property->FindDomain<vtkSMProxyListDomain>() : nullptr;
      for (const Json& option : choice["proxies"])
        if (domain && !domain->HasProxy(resolve(option)))
          domain->AddProxy(resolve(option));
    }
  }

  void setProperties(vtkSMProxy* proxy, const Json& record) {
    for (const auto& [name, values] : record["props"].items()) {
      vtkSMProperty* property = proxy->GetProperty(name.c_str());
      if (!property || !Recorder::isRecorded(name))
        continue;
      if (tracker_.recorder().values(proxy, property) != values)
        property->IsA("vtkSMProxyProperty") ? setProxies(property, values) : setElements(property, values);
      if (values.size() == 3 && values[0].is_number_float())
        linkToPalette(proxy, name, textOf(member(record, "palette"), name));
    }
  }

  void setProxies(vtkSMProperty* property, const Json& references) const {
    std::vector<vtkSMProxy*> proxies;
    std::vector<unsigned> ports;
    for (const Json& reference : references) {
      proxies.push_back(resolve(reference));
      ports.push_back(reference.is_null() ? 0U : reference.value("port", 0U));
    }
    const auto count = static_cast<unsigned>(proxies.size());
    if (auto* input = vtkSMInputProperty::SafeDownCast(property))
      input->SetProxies(count, proxies.data(), ports.data());
    else
      vtkSMProxyProperty::SafeDownCast(property)->SetProxies(count, proxies.data());
  }

  static void linkToPalette(vtkSMProxy* proxy, const std::string& property, const std::string& colour) {
    vtkSMSettingsProxy* colours = palette();
    const std::string linked = orEmpty(colours->GetSourcePropertyName(proxy, property.c_str()));
    if (linked != colour && !linked.empty())
      colours->RemoveLink(linked.c_str(), proxy, property.c_str());
    if (linked != colour && !colour.empty())
      colours->AddLink(colour.c_str(), proxy, property.c_str(), true);
  }

  std::set<std::pair<std::string, std::string>> placesOf(const Json& names) const {
    std::set<std::pair<std::string, std::string>> places;
    for (const Json& name : names) {
      const Registration place =
          registrationOf(name, name.contains("owner") ? tracker_.proxy(name["owner"])->GetGlobalIDAsString() : "");
      places.emplace(place.group, place.name);
    }
    return places;
  }

  /// The new names come first: a proxy that has none for a moment leaves the GUI.
  void rename(vtkSMProxy* proxy, const Json& oldNames, const Json& newNames) {
    const auto from = placesOf(oldNames);
    const auto to = placesOf(newNames);
    for (const auto& [group, name] : to)
      if (from.count({group, name}) == 0)
        manager_.RegisterProxy(group.c_str(), name.c_str(), proxy);
    for (const auto& [group, name] : from)
      if (to.count({group, name}) == 0)
        manager_.UnRegisterProxy(group.c_str(), name.c_str(), proxy);
  }

  void setCells(vtkSMViewLayoutProxy* layout, const Json& record) {
    vtkNew<vtkSMProxyLocator> locator;
    std::string cells;
    for (const Json& cell : record["cells"]) {
      vtkSMProxy* view = resolve(cell["view"]);
      if (view)
        locator->AssignProxy(view->GetGlobalID(), view);
      cells += "<Item direction=\"" + dump(cell["direction"]) + "\" fraction=\"" + dump(cell["fraction"]) +
               "\" view=\"" + (view ? view->GetGlobalIDAsString() : "0") + "\"/>";
    }
    layout->RestoreMaximizedState();
    loadXml(layout,
            "<Layout number_of_elements=\"" + std::to_string(record["cells"].size()) + "\">" + cells + "</Layout>",
            locator);
    if (record.contains("maximized"))
      layout->MaximizeCell(record["maximized"]);
  }

  void setSelections(vtkSMSourceProxy* source, const Json& selections) const {
    for (unsigned port = 0; port < source->GetNumberOfOutputPorts(); ++port) {
      const Json& selection = member(selections, std::to_string(port));
      source->CleanSelectionInputs(port);
      if (!selection.is_null())
        source->SetSelectionInput(port, vtkSMSourceProxy::SafeDownCast(resolve(selection)),
                                  selection.value("port", 0U));
    }
  }

  void enableLinks(bool enabled) {
    for (int i = 0; i < manager_.GetNumberOfLinks(); ++i)
      manager_.GetRegisteredLink(manager_.GetLinkName(i))->SetEnabled(enabled);
  }

  void removeLinks() {
    for (const auto& [name, link] : oldScene_["links"].items())
      if (member(scene_["links"], name) != link)
        manager_.UnRegisterLink(name.c_str());
  }

  void addLinks() {
    for (const auto& [name, stored] : scene_["links"].items()) {
      if (member(oldScene_["links"], name) == stored)
        continue;
      const auto link = vtk::TakeSmartPointer(
          vtkSMLink::SafeDownCast(vtkClientServerStreamInstantiator::CreateInstance(textOf(stored, "class").c_str())));
      if (!link)
        throw std::runtime_error("this ParaView cannot make the link " + name);
      for (const Json& end : stored["ends"]) {
        const int direction = end["input"] == true ? vtkSMLink::INPUT : vtkSMLink::OUTPUT;
        if (auto* properties = vtkSMPropertyLink::SafeDownCast(link)) {
          properties->AddLinkedProperty(resolve(end), textOf(end, "property").c_str(), direction);
        } else if (auto* selections = vtkSMSelectionLink::SafeDownCast(link)) {
          selections->SetConvertToIndices(stored["indices"]);
          selections->AddLinkedSelection(resolve(end), direction);
        } else if (auto* proxies = vtkSMProxyLink::SafeDownCast(link)) {
          proxies->AddLinkedProxy(resolve(end), direction);
        }
      }
      manager_.RegisterLink(name.c_str(), link);
    }
  }

  void activate(const char* name) {
    const auto item = [&](const Json& reference) -> vtkSMProxy* {
      auto* source = vtkSMSourceProxy::SafeDownCast(resolve(reference));
      return source && reference.contains("port") ? source->GetOutputPort(reference["port"].get<unsigned>())
                                                  : resolve(reference);
    };
    if (tracker_.recorder().scene()[name] == scene_[name])
      return;
    vtkSMProxySelectionModel* model = manager_.GetSelectionModel(name);
    model->SetCurrentProxy(item(scene_[name]["current"]), vtkSMProxySelectionModel::CLEAR_AND_SELECT);
    vtkSMProxySelectionModel::SelectionType selection;
    for (const Json& reference : member(scene_[name], "selected"))
      selection.emplace_back(item(reference));
    if (!selection.empty())
      model->Select(selection, vtkSMProxySelectionModel::CLEAR_AND_SELECT);
  }

  void removeProxies() {
    const std::vector<Key> order = dependencyOrder(doomed_);
    for (auto key = order.rbegin(); key != order.rend(); ++key)
      rename(tracker_.proxy(*key), member(doomed_[*key], "names"), nullptr);
  }

  /// FindSource gives the first of its name to be registered, so each later one goes to the back in turn.
  void orderNamesakes() {
    std::multimap<int, std::pair<Key, Json>> ranked;
    for (const auto& [key, record] : wanted_)
      for (const Json& name : member(record, "names"))
        if (name.contains("rank") && member(current_.json(key), "names") != record["names"])
          ranked.emplace(name["rank"], std::pair(key, Json::array({name})));
    for (const auto& [rank, entry] : ranked) {
      const Json aside = Json::array({{{"group", "sources"}, {"name", textOf(entry.second[0], "name") + " "}}});
      rename(tracker_.proxy(entry.first), entry.second, aside);
      rename(tracker_.proxy(entry.first), aside, entry.second);
    }
  }

  Tracker& tracker_;
  Host& host_;
  vtkSMSessionProxyManager& manager_;
  const State& current_;
  const State& target_;
  const Json oldScene_ = current_.json(keys::kScene);
  const Json scene_ = target_.json(keys::kScene);
  std::map<Key, Json> wanted_;
  std::map<Key, Json> doomed_;
  std::set<Key> made_;
  std::vector<vtkSmartPointer<vtkSMProxy>> alive_;
};

} // namespace

Strings rebuild(Tracker& tracker, Host& host, const State& target) {
  Strings remaining;
  StatePtr current = tracker.capture();
  for (int pass = 0; pass < kMostPasses && (pass == 0 || !remaining.empty()); ++pass) {
    current = Pass(tracker, host, *current, target).run();
    remaining = mismatches(target, *current);
  }
  return remaining;
}

} // namespace pvmcp
