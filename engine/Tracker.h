#pragma once

#include "engine/Observation.h"
#include "engine/Recorder.h"
#include "engine/ServerFiles.h"

#include <vtkSmartPointer.h>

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
  /// Keeps a proxy alive outside the scene, until the session ends.
  void retain(Key key) { retained_[key] = proxy(key); }
  /// The keys of the proxies that were made again without the data that they once held in memory.
  std::set<Key>& emptied() { return emptied_; }
  /// The ids of the living proxies that have been unregistered since the last call.
  std::vector<unsigned> takeDeparted();

  const Recorder& recorder() const { return recorder_; }

private:
  struct Entry {
    /// Weak, since its end cannot be observed reliably: pqMultiViewWidget, for one, removes others' observers.
    vtkWeakPointer<vtkSMProxy> proxy;
    vtkSMProxy* address = nullptr; ///< In `keys_`, even after that end.
    std::optional<Observation> observation;
    Json names;
    Json stamps;
    RecordPtr record;
    std::vector<Key> references;
    vtkMTimeType cameraTime = 0;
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

  Host& host_;
  ServerFiles& files_;
  Recorder recorder_;
  std::map<Key, Entry> entries_;
  std::unordered_map<vtkSMProxy*, Key> keys_;
  std::map<Key, vtkSmartPointer<vtkSMProxy>> retained_;
  std::set<Key> dirty_;
  std::set<Key> departed_;
  std::set<Key> emptied_;
  std::vector<Key> polled_; ///< Sources and views.
  Key lastKey_;
  bool registrationsChanged_ = true;
  std::uint64_t revision_ = 0;
  Json scene_;
  State working_;
  StatePtr published_;
  Observation registrations_;
  Observation sessions_;
};

} // namespace pvmcp
