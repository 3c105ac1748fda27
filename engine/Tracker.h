#pragma once

#include "engine/Observation.h"
#include "engine/Recorder.h"
#include "engine/ServerFiles.h"

#include <vtkSmartPointer.h>

#include <list>
#include <optional>
#include <set>
#include <unordered_map>

namespace pvmcp {

/// Keeps the native state of the live scene. Events mark proxies, and only those are recorded again.
/// The state holds what is registered, and all that can be reached from there.
class Tracker {
public:
  Tracker(Host& host, ServerFiles& files);

  StatePtr capture(bool whole = false);
  /// Grows with every event that may have changed the scene.
  std::uint64_t revision() const { return revision_; }

  /// Null unless a proxy with this key lives, in the scene or outside it.
  vtkSMProxy* proxy(Key key) const;
  /// Makes a new proxy the heir of a key.
  void bind(Key key, vtkSMProxy* proxy);
  /// For changes that raise no event.
  void touch(vtkSMProxy* proxy);
  /// 0 if the proxy at this address has none.
  Key keyAt(std::uintptr_t address) const;
  Key keyAt(vtkSMProxy* proxy) const { return keyAt(reinterpret_cast<std::uintptr_t>(proxy)); }
  bool isInScene(Key key) const { return working_.find(key) != nullptr; }
  /// The living proxies that have left the scene since the last call, each with the key that it had.
  std::vector<std::pair<std::uintptr_t, Key>> takeDeparted();
  /// Data that was only in memory is kept when it leaves the scene, so that a redo can bring it back. This lets go
  /// of the oldest, until the rest is within the limits (0: none).
  void releaseUndoneData(std::int64_t mostAgeMs, std::int64_t mostBytes);

  Recorder& recorder() { return recorder_; }

private:
  struct Entry {
    /// Weak, since its end cannot be observed reliably: pqMultiViewWidget, for one, removes others' observers.
    vtkWeakPointer<vtkSMProxy> proxy;
    std::uintptr_t address = 0; ///< In `keys_`, even after that end.
    std::optional<Observation> observation;
    Json names;
    RecordPtr record;
    std::vector<Key> references;
    vtkMTimeType cameraTime = 0;
    Json cameraExtras;
    bool wasRegistered = false;
    Key updates = 0; ///< Differs after each time that it has run.
    Key run = 0;     ///< As recorded.
  };

  struct UndoneData {
    vtkSmartPointer<vtkSMProxy> proxy;
    std::int64_t sinceMs = 0;
  };

  Key keyOf(vtkSMProxy* proxy);
  void forget(Key key);
  void mark(Key key);
  void noticeRegistration(const void* information);
  void pollQuietChanges();
  void readRegistrations();
  /// Gives whether its references have changed.
  bool refresh(Key key);
  void collectReachable();
  void depart(Key key);
  Key runOf(const Entry& entry) const;

  Host& host_;
  ServerFiles& files_;
  Recorder recorder_;
  std::map<Key, Entry> entries_;
  std::unordered_map<std::uintptr_t, Key> keys_;
  std::list<UndoneData> undoneData_; ///< Oldest first.
  std::set<Key> dirty_;
  std::vector<std::pair<vtkWeakPointer<vtkSMProxy>, Key>> departed_;
  std::set<Key> unrepeatable_;
  std::vector<Key> polled_; ///< Sources and views.
  Key lastKey_;
  Key lastRun_;
  bool registrationsChanged_ = true;
  std::uint64_t revision_ = 0;
  Json scene_;
  State working_;
  StatePtr published_;
  Observation registrations_;
  Observation sessions_;
};

} // namespace pvmcp
