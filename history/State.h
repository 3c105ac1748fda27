#pragma once

#include "common/Json.h"
#include "history/Content.h"

#include <map>
#include <memory>
#include <vector>

namespace pvmcp {

/// Names a proxy for good: one that a restore makes again gets its old key, unlike ParaView's ids.
using Key = std::int64_t;

/// What a session has exactly one of has the same key everywhere.
namespace keys {
constexpr Key kScene = 0; ///< No proxy: links and the active objects, or a whole smstate script.
constexpr Key kPalette = 1;
constexpr Key kMaterials = 2;
constexpr Key kTimeKeeper = 3;
constexpr Key kTimeTrack = 4;
constexpr Key kAnimation = 5;
constexpr bool isFixed(Key key) {
  return key <= kAnimation;
}
} // namespace keys

/// One proxy at one moment, as the JSON text that docs/storage.md describes.
struct Record {
  Hash hash;
  Hash kind; ///< Equal for records that are likely to resemble each other.
  std::string text;

  Json json() const { return Json::parse(text); }
};
using RecordPtr = std::shared_ptr<const Record>;

RecordPtr makeRecord(const Json& record);

/// Every key that a record mentions other than the owners in its names.
std::vector<Key> referencesOf(const Json& record);

/// The keys of `records`, each after those that it refers to, as far as cycles allow.
std::vector<Key> dependencyOrder(const std::map<Key, Json>& records);

struct Registration {
  std::string group;
  std::string name;
};

/// ParaView's group and name for an entry of a record's `names`, in which an owner's id may have a part.
Registration registrationOf(const Json& entry, const std::string& ownerId);

/// A whole scene. Copies share their records.
class State {
public:
  /// A null record removes the key.
  void set(Key key, RecordPtr record);

  /// Depends on the content alone, and is kept up to date at the cost of the change. 0 when empty.
  Hash id() const { return static_cast<Hash>(sum_); }
  const std::map<Key, RecordPtr>& records() const { return records_; }
  RecordPtr find(Key key) const;
  /// The parsed record, or null.
  Json json(Key key) const;
  /// The script, if the smstate strategy took this state.
  std::string script() const;

private:
  std::map<Key, RecordPtr> records_;
  std::uint64_t sum_ = 0;
};
using StatePtr = std::shared_ptr<const State>;

StatePtr makeScriptState(const std::string& script);

/// The keys that only one of the states has, or whose records differ.
std::vector<Key> differingKeys(const State& a, const State& b);

std::vector<Key> keysWithFiles(const State& state);
/// The files that the state's readers read, each with its stamp (null if it was missing even then).
Json filesOf(const State& state);

/// The same state, reading from other places. `moves` maps old files or folders to new ones.
StatePtr relocated(const State& state, const std::map<std::string, std::string>& moves);

} // namespace pvmcp
