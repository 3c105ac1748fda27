#pragma once

#include "common/Hash.h"
#include "scene/Scene.h"

namespace pvmcp {

/// What a strategy keeps of one moment: a scene, a script from smstate, or nothing.
class Snapshot {
public:
  Snapshot() = default;
  Snapshot(ScenePtr scene) : records_(std::move(scene)) {}
  static Snapshot ofScript(const std::string& script);
  /// The reverse of `records`.
  static Snapshot fromRecords(ScenePtr records);

  explicit operator bool() const { return records_ != nullptr; }
  Hash id() const { return records_ ? records_->id() : Hash::None; }
  /// Each is empty for the other kind.
  ScenePtr scene() const { return script_.empty() ? records_ : nullptr; }
  const std::string& script() const { return script_; }
  /// A copy for another thread. Records that are shared parse themselves without a lock.
  Snapshot unshared() const;
  /// For storage, which keeps both kinds as records by key.
  const ScenePtr& records() const { return records_; }

private:
  ScenePtr records_;
  std::string script_;
};

} // namespace pvmcp
