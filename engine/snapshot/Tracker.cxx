#include "engine/snapshot/Tracker.h"

#include "common/platform/Platform.h"
#include "engine/snapshot/CameraExtras.h"

#include <vtkAlgorithm.h>
#include <vtkCamera.h>
#include <vtkDataObject.h>
#include <vtkProcessModule.h>
#include <vtkSMProperty.h>
#include <vtkSMProxyIterator.h>
#include <vtkSMProxyManager.h>
#include <vtkSMProxySelectionModel.h>
#include <vtkSMRenderViewProxy.h>
#include <vtkSMSession.h>
#include <vtkSMSessionProxyManager.h>

namespace pvmcp {
namespace {

constexpr std::string_view kHelperGroup = "pq_helper_proxies.";
constexpr std::string_view kSeparatePrefix = "Separate_";

/// Keys start at a random number, so that they differ from those of other runs, yet fit exactly in a JSON double.
std::int64_t firstKey() {
  return std::stoll(platform::randomHex(6), nullptr, 16) + numberOf(keys::kAnimation);
}

bool isSceneGroup(const std::string& group, const std::string& name) {
  // Since 6.1, ParaView registers selections by itself. They are recorded through their sources.
  return group != "selections" && !endsWith(group, "_prototypes") && !startsWith(group, "_") &&
         (group != "settings" || name == "ColorPalette");
}

std::optional<ProxyKey> fixedKey(const std::string& type) {
  static const std::map<std::string, ProxyKey> fixed{{"ColorPalette", keys::kPalette},
                                                     {"MaterialLibrary", keys::kMaterials},
                                                     {"TimeKeeper", keys::kTimeKeeper},
                                                     {"TimeAnimationCue", keys::kTimeTrack},
                                                     {"AnimationScene", keys::kAnimation}};
  const auto found = fixed.find(type);
  return found == fixed.end() ? std::nullopt : std::optional(found->second);
}

/// The proxy whose global id the text starts with.
vtkSMProxy* proxyNamedIn(const std::string& text) {
  return proxyWithId(std::strtoul(text.c_str(), nullptr, 10));
}

} // namespace

Tracker::Tracker(Host& host, ServerFiles& files)
    : host_(host), files_(files), recorder_(host, files, [this](vtkSMProxy* proxy) { return keyOf(proxy); }),
      lastKey_(firstKey()), lastRun_(firstKey()),
      registrations_(vtkSMProxyManager::GetProxyManager(),
                     {vtkCommand::RegisterEvent, vtkCommand::UnRegisterEvent, vtkSMProxyManager::ActiveSessionChanged},
                     [this](unsigned long event, void* data) {
                       noticeRegistration(event == vtkSMProxyManager::ActiveSessionChanged ? nullptr : data);
                     }),
      sessions_(vtkProcessModule::GetProcessModule(), {vtkCommand::ConnectionClosedEvent},
                [this](unsigned long, void*) {
                  std::exchange(undoneData_, {}).clear();
                  while (!entries_.empty())
                    forget(entries_.begin()->first);
                }) {
  host_.appliedChanged = [this](vtkSMProxy* proxy) { touch(proxy); };
  recorder_.readerFiles().didRead = [this](vtkSMProxy* proxy) {
    if (const ProxyKey key = keyAt(proxy); key != ProxyKey::None)
      dirty_.insert(key);
  };
}

void Tracker::noticeRegistration(const void* information) {
  const auto* registration = static_cast<const vtkSMProxyManager::RegisteredProxyInformation*>(information);
  if (registration && !isSceneGroup(orEmpty(registration->GroupName), orEmpty(registration->ProxyName)))
    return;
  registrationsChanged_ = true;
  ++revision_;
  host_.sceneTouched();
}

vtkSMProxy* Tracker::proxy(ProxyKey key) const {
  const auto entry = entries_.find(key);
  return entry == entries_.end() ? nullptr : entry->second.proxy.Get();
}

ProxyKey Tracker::keyOf(vtkSMProxy* proxy) {
  if (keyAt(proxy) == ProxyKey::None) {
    const std::optional<ProxyKey> fixed = fixedKey(orEmpty(proxy->GetXMLName()));
    bind(fixed && !this->proxy(*fixed) ? *fixed : ProxyKey{++lastKey_}, proxy);
  }
  return keyAt(proxy);
}

void Tracker::bind(ProxyKey key, vtkSMProxy* proxy) {
  const auto address = reinterpret_cast<std::uintptr_t>(proxy);
  forget(key);
  if (const auto dead = keys_.find(address); dead != keys_.end())
    forget(dead->second);
  keys_[address] = key;
  Entry& entry = entries_[key];
  entry.proxy = proxy;
  entry.address = address;
  entry.updates = ++lastRun_;
  // A comparative view's cue keeps its values outside its properties, and says no more than that it was modified.
  const unsigned long modified =
      proxy->IsA("vtkSMComparativeAnimationCueProxy") ? vtkCommand::ModifiedEvent : vtkCommand::PropertyModifiedEvent;
  const auto listen = [this, key, proxy, &entry](unsigned long event, void* data) {
    if (event == vtkCommand::UpdateDataEvent) {
      entry.updates = holdsDataInMemory(proxy) ? entry.updates : ++lastRun_;
      return;
    }
    if (event == vtkCommand::PropertyModifiedEvent && data) {
      const auto* name = static_cast<const char*>(data);
      vtkSMProperty* property = proxy->GetProperty(name);
      if (!Recorder::isRecorded(name) || (property && (property->GetInformationOnly() || property->GetIsInternal())))
        return;
    }
    mark(key);
  };
  entry.observation.emplace(proxy,
                            std::initializer_list<unsigned long>{modified, vtkCommand::SelectionChangedEvent,
                                                                 vtkCommand::ConfigureEvent,
                                                                 vtkCommand::UpdateDataEvent},
                            listen);
  dirty_.insert(key);
}

void Tracker::forget(ProxyKey key) {
  const auto entry = entries_.find(key);
  if (entry == entries_.end())
    return;
  registrationsChanged_ = registrationsChanged_ || working_.has(key);
  keys_.erase(entry->second.address);
  dirty_.erase(key);
  unrepeatable_.erase(key);
  entries_.erase(entry);
}

void Tracker::mark(ProxyKey key) {
  ++revision_;
  dirty_.insert(key);
  host_.sceneTouched();
}

void Tracker::touch(vtkSMProxy* proxy) {
  if (const ProxyKey key = keyAt(proxy); key != ProxyKey::None)
    mark(key);
}

ProxyKey Tracker::keyAt(std::uintptr_t address) const {
  const auto key = keys_.find(address);
  return key != keys_.end() && proxy(key->second) ? key->second : ProxyKey::None;
}

void Tracker::depart(ProxyKey key) {
  working_.setStored(key, nullptr);
  vtkSMProxy* gone = proxy(key);
  if (!gone || !entries_.at(key).wasRegistered)
    return;
  departed_.emplace_back(gone, key);
  if (holdsDataInMemory(gone)) {
    undoneData_.remove_if([&](const UndoneData& data) { return data.proxy == gone; });
    undoneData_.push_back({gone, nowMs()});
  }
}

std::vector<std::pair<std::uintptr_t, ProxyKey>> Tracker::takeDeletedProxies() {
  std::vector<std::pair<std::uintptr_t, ProxyKey>> departed;
  for (const auto& [gone, key] : std::exchange(departed_, {}))
    if (gone && !(isInScene(key) && proxy(key) == gone))
      departed.emplace_back(reinterpret_cast<std::uintptr_t>(gone.Get()), key);
  return departed;
}

void Tracker::releaseUndoneData(std::int64_t mostAgeMs, std::int64_t mostBytes) {
  undoneData_.remove_if([this](const UndoneData& data) { return isInScene(keyAt(data.proxy)); });
  std::int64_t bytes = 0;
  auto oldestKept = undoneData_.end();
  for (; oldestKept != undoneData_.begin(); --oldestKept) {
    const UndoneData& data = *std::prev(oldestKept);
    auto* producer = vtkAlgorithm::SafeDownCast(localObject(data.proxy));
    if (vtkDataObject* output = producer ? producer->GetOutputDataObject(0) : nullptr)
      bytes += static_cast<std::int64_t>(output->GetActualMemorySize()) * 1024;
    if ((mostBytes > 0 && bytes > mostBytes) || (mostAgeMs > 0 && nowMs() - data.sinceMs > mostAgeMs))
      break;
  }
  undoneData_.erase(undoneData_.begin(), oldestKept);
}

/// A number that identifies the current output of a source that is not repeatable. 0 while it has no output.
std::int64_t Tracker::outputIdOf(const Entry& entry) const {
  if (!holdsDataInMemory(entry.proxy))
    return needsUpdate(entry.proxy) ? 0 : entry.updates;
  vtkObject* producer = localObject(entry.proxy);
  return entry.updates +
         (producer ? static_cast<std::int64_t>(producer->GetMTime()) : 0); // That includes its data's time.
}

void Tracker::pollQuietChanges() {
  for (const ProxyKey key : unrepeatable_)
    if (const Entry& entry = entries_.at(key); entry.proxy && entry.run != outputIdOf(entry))
      dirty_.insert(key);
  for (const ProxyKey key : polled_) {
    Entry& entry = entries_.at(key);
    if (entry.proxy->GetNumberOfAnnotations() > 0 || (entry.record && !entry.record->proxy().annotations.empty()))
      dirty_.insert(key);
    // Code that moves the vtkCamera itself reaches the properties only at the next render.
    auto* view = dynamic_cast<vtkSMRenderViewProxy*>(entry.proxy.Get());
    vtkCamera* camera = view ? view->GetActiveCamera() : nullptr;
    if (camera && std::exchange(entry.cameraTime, camera->GetMTime()) != camera->GetMTime())
      view->SynchronizeCameraProperties();
    if (view && entry.record && entry.record->proxy().camera != cameraExtrasOf(view))
      dirty_.insert(key);
  }
}

void Tracker::readRegistrations() {
  std::map<ProxyKey, ProxyNames> names;
  polled_.clear();
  vtkNew<vtkSMProxyIterator> entry;
  entry->SetSessionProxyManager(&proxyManager());
  entry->SetModeToAll();
  std::map<std::string, int> namesakes;
  std::vector<std::pair<vtkSMProxy*, ProxyName>> found;
  for (entry->Begin(); !entry->IsAtEnd(); entry->Next()) {
    const std::string group = entry->GetGroup();
    const std::string name = entry->GetKey();
    if (!isSceneGroup(group, name))
      continue;
    ProxyName registration{group, name};
    registration.rank = kindOfGroup(group) == ProxyKind::Source ? namesakes[name]++ : 0;
    found.emplace_back(entry->GetProxy(), std::move(registration));
  }
  // Keys follow the order of making, so that what is made again comes in the same order.
  std::stable_sort(found.begin(), found.end(),
                   [](const auto& a, const auto& b) { return a.first->GetGlobalID() < b.first->GetGlobalID(); });
  for (const auto& [proxy, registration] : found)
    keyOf(proxy);

  for (auto& [proxy, registration] : found) {
    const std::string group = registration.group;
    const std::string name = registration.name;
    if (startsWith(group, kHelperGroup)) {
      vtkSMProxy* owner = proxyNamedIn(group.substr(kHelperGroup.size()));
      if (!owner)
        continue;
      registration = {groupOf(ProxyKind::Helper), name, keyOf(owner)};
    } else if (vtkSMProxy* owner =
                   startsWith(name, kSeparatePrefix) ? proxyNamedIn(name.substr(kSeparatePrefix.size())) : nullptr;
               owner && kindOfGroup(group) != ProxyKind::Source && !nameIn(ProxyKind::Display, owner).empty()) {
      registration = {group, name.substr(name.find('_', kSeparatePrefix.size()) + 1), keyOf(owner)};
    }
    names[keyOf(proxy)].push_back(std::move(registration));
    if (kindOfGroup(group) == ProxyKind::Source || kindOfGroup(group) == ProxyKind::View)
      polled_.push_back(keyOf(proxy));
  }

  for (auto& [key, known] : entries_) {
    ProxyNames& current = names[key];
    if (current == known.names)
      continue;
    known.wasRegistered = true;
    known.names = std::move(current);
    dirty_.insert(key);
  }
}

bool Tracker::refresh(ProxyKey key) {
  if (dirty_.erase(key) == 0)
    return false;
  Entry& entry = entries_.at(key);
  ProxyRecord record = recorder_.record(entry.proxy);
  record.names = entry.names;
  if (recorder_.repeatability().obstacle(entry.proxy).empty()) {
    unrepeatable_.erase(key);
  } else {
    unrepeatable_.insert(key);
    record.output.run = entry.run = outputIdOf(entry);
  }
  std::vector<ProxyKey> references = record.references();
  for (const ProxyKey owner : record.owners())
    references.push_back(owner);
  entry.record = std::make_shared<const StoredRecord>(std::move(record));
  return std::exchange(entry.references, references) != references;
}

void Tracker::collectReachable() {
  std::vector<ProxyKey> open = working_.session().references();
  for (const auto& [key, entry] : entries_)
    if (!entry.names.empty())
      open.push_back(key);
  std::set<ProxyKey> reached{Scene::kSessionKey};
  while (!open.empty()) {
    const ProxyKey key = open.back();
    open.pop_back();
    if (!proxy(key) || !reached.insert(key).second)
      continue;
    const Entry& entry = entries_.at(key);
    // A record is refreshed if it refers to a key that no longer has a proxy, even if no event said so.
    if (anyOf(entry.references, [&](ProxyKey other) { return !proxy(other); }))
      dirty_.insert(key);
    refresh(key);
    if (working_.stored(key) != entry.record)
      working_.setStored(key, entry.record);
    append(open, entry.references);
  }
  std::vector<ProxyKey> gone;
  for (const auto& [key, record] : working_.records())
    if (reached.count(key) == 0)
      gone.push_back(key);
  for (const ProxyKey key : gone)
    depart(key);
  for (auto entry = entries_.begin(); entry != entries_.end();)
    if (const ProxyKey key = (entry++)->first; !proxy(key))
      forget(key);
}

void Tracker::forgetDeadActiveSource() {
  // ParaView keeps a deleted source's output port as the active one, and GetActiveSource() then raises.
  vtkSMProxySelectionModel* model = proxyManager().GetSelectionModel("ActiveSources");
  if (model && model->GetCurrentProxy() && !asPort(model->GetCurrentProxy()).proxy)
    model->SetCurrentProxy(nullptr, vtkSMProxySelectionModel::CLEAR);
}

ScenePtr Tracker::capture(bool whole) {
  files_.forget();
  bool mustVisitAllProxies = whole || registrationsChanged_;
  if (mustVisitAllProxies)
    readRegistrations();
  registrationsChanged_ = false;
  pollQuietChanges();
  forgetDeadActiveSource();
  if (whole)
    for (const auto& [key, entry] : entries_)
      dirty_.insert(key);

  if (SessionRecord session = recorder_.session(); session != working_.session()) {
    working_.setSession(std::move(session));
    mustVisitAllProxies = true;
  }

  for (const ProxyKey key : std::vector<ProxyKey>(dirty_.begin(), dirty_.end())) {
    if (!mustVisitAllProxies && working_.has(key)) {
      mustVisitAllProxies = !proxy(key) || refresh(key);
      working_.setStored(key, entries_.at(key).record);
    }
  }
  if (mustVisitAllProxies)
    collectReachable();
  if (!published_ || published_->id() != working_.id())
    published_ = std::make_shared<Scene>(working_);
  return published_;
}

} // namespace pvmcp
