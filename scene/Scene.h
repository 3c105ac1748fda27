#pragma once

#include "common/Hash.h"
#include "scene/Record.h"

#include <memory>

namespace pvmcp {

/// A record with the text that stores it, which is parsed only when someone asks. One thread at a time.
class StoredRecord {
public:
  explicit StoredRecord(ProxyRecord record);
  explicit StoredRecord(SessionRecord record);
  StoredRecord(std::string text, Hash kind);

  Hash hash() const { return hash_; }
  /// Equal for records that are likely to resemble each other.
  Hash kind() const { return kind_; }
  const std::string& text() const { return text_; }
  bool hasParsedProxy() const { return proxy_.has_value(); }
  const ProxyRecord& proxy() const;
  const SessionRecord& session() const;

private:
  std::string text_;
  Hash hash_;
  Hash kind_;
  mutable std::optional<ProxyRecord> proxy_;
  mutable std::optional<SessionRecord> session_;
};
using RecordPtr = std::shared_ptr<const StoredRecord>;

/// The proxies of a ParaView session. Copies share their records.
class Scene {
public:
  /// Where the SessionRecord is among the `records`.
  static constexpr ProxyKey kSessionKey = ProxyKey::None;

  void set(ProxyKey key, ProxyRecord record);
  void setSession(SessionRecord record);
  /// Null removes the key.
  void setStored(ProxyKey key, RecordPtr record);

  /// Depends on the content alone, and is kept up to date at the cost of the change. None when empty.
  Hash id() const { return static_cast<Hash>(sum_); }
  const std::map<ProxyKey, RecordPtr>& records() const { return records_; }
  RecordPtr stored(ProxyKey key) const;
  bool has(ProxyKey key) const { return key != kSessionKey && records_.count(key) != 0; }
  /// Each is blank where the scene has none.
  const ProxyRecord& proxy(ProxyKey key) const;
  const SessionRecord& session() const;

  std::vector<ProxyKey> proxies() const;
  /// These parse few other records.
  std::vector<ProxyKey> unapplied() const;
  std::vector<ProxyKey> readers() const;
  std::vector<ProxyKey> fromPluginsAndCustomFilters() const;

private:
  std::map<ProxyKey, RecordPtr> records_;
  std::uint64_t sum_ = 0;
};
using ScenePtr = std::shared_ptr<const Scene>;

/// The keys that only one of the scenes has, or whose stored records differ.
std::vector<ProxyKey> differingKeys(const Scene& a, const Scene& b);
/// Some of a scene's proxies, each after those that it refers to, as far as cycles allow.
std::vector<ProxyKey> dependencyOrder(const Scene& scene, const std::vector<ProxyKey>& proxies);
/// False for a helper that is only among its owner's choices, such as the seeds that a stream tracer does not use.
bool isInUse(const Scene& scene, ProxyKey key);

/// The visible displays of a view that are colored through a map.
std::vector<ProxyKey> displaysColoredThrough(const Scene& scene, ProxyKey view, ProxyKey map);

FileStamps filesOf(const Scene& scene);
/// The same scene, reading from other places. `moves` maps old files or folders to new ones.
ScenePtr relocated(const Scene& scene, const std::map<std::string, std::string>& moves);

} // namespace pvmcp
