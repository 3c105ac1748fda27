#pragma once

#include "engine/Observation.h"
#include "engine/ServerFiles.h"
#include "engine/snapshot/Recorder.h"
#include "scene/Scene.h"

#include <vtkSmartPointer.h>

#include <list>
#include <unordered_map>

namespace pvmcp {

/// Keeps the live scene as records. Events mark proxies, and only those are recorded again.
/// The scene holds what is registered, and all that can be reached from there.
class Tracker {
public:
  Tracker(Host& host, ServerFiles& files);

  ScenePtr capture(bool whole = false);
  /// Grows with every event that may have changed the scene.
  std::uint64_t revision() const { return revision_; }

  /// Null unless a proxy with this key lives, in the scene or outside it.
  vtkSMProxy* proxy(ProxyKey key) const;
  /// Gives an existing key to a newly created proxy.
  void bind(ProxyKey key, vtkSMProxy* proxy);
  /// Marks a proxy to be recorded again, after a change that raises no event.
  void touch(vtkSMProxy* proxy);
  /// The key of the proxy at this address, or None.
  ProxyKey keyAt(std::uintptr_t address) const;
  ProxyKey keyAt(vtkSMProxy* proxy) const { return keyAt(reinterpret_cast<std::uintptr_t>(proxy)); }
  bool isInScene(ProxyKey key) const { return working_.has(key); }
  /// The living proxies that have left the scene since the last call, each with the key that it had.
  std::vector<std::pair<std::uintptr_t, ProxyKey>> takeDeletedProxies();
  /// Data that was only in memory is kept when it leaves the scene, so that a redo can bring it back. This lets go
  /// of the oldest, until the rest is within the limits (0: none).
  void releaseUndoneData(std::int64_t mostAgeMs, std::int64_t mostBytes);

  Recorder& recorder() { return recorder_; }

private:
  struct Entry {
    /// Weak, since a proxy's deletion cannot be observed reliably: pqMultiViewWidget removes others' observers.
    vtkWeakPointer<vtkSMProxy> proxy;
    std::uintptr_t address = 0; ///< The proxy's entry in `keys_`, which is still needed after the proxy is deleted.
    std::optional<Observation> observation;
    ProxyNames names;
    RecordPtr record;
    std::vector<ProxyKey> references;
    vtkMTimeType cameraTime = 0;
    bool wasRegistered = false;
    std::int64_t updates = 0; ///< Differs after each time that it has run.
    std::int64_t run = 0;     ///< As recorded.
  };

  struct UndoneData {
    vtkSmartPointer<vtkSMProxy> proxy;
    std::int64_t sinceMs = 0;
  };

  ProxyKey keyOf(vtkSMProxy* proxy);
  void forget(ProxyKey key);
  void mark(ProxyKey key);
  void noticeRegistration(const void* information);
  void pollQuietChanges();
  static void forgetDeadActiveSource();
  void readRegistrations();
  /// Gives whether its references have changed.
  bool refresh(ProxyKey key);
  void collectReachable();
  void depart(ProxyKey key);
  std::int64_t outputIdOf(const Entry& entry) const;

  Host& host_;
  ServerFiles& files_;
  Recorder recorder_;
  std::map<ProxyKey, Entry> entries_;
  std::unordered_map<std::uintptr_t, ProxyKey> keys_;
  std::list<UndoneData> undoneData_; ///< Oldest first.
  std::set<ProxyKey> dirty_;
  std::vector<std::pair<vtkWeakPointer<vtkSMProxy>, ProxyKey>> departed_;
  std::set<ProxyKey> unrepeatable_;
  std::vector<ProxyKey> polled_; ///< Sources and views.
  std::int64_t lastKey_;
  std::int64_t lastRun_;
  bool registrationsChanged_ = true;
  std::uint64_t revision_ = 0;
  Scene working_;
  ScenePtr published_;
  Observation registrations_;
  Observation sessions_;
};

} // namespace pvmcp
