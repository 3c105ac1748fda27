#pragma once

#include "common/Text.h"
#include "history/State.h"

namespace pvmcp {

/// One difference between two states, as data and in words.
struct Change {
  std::string kind;     ///< added, removed, renamed, shown, hidden, changed, camera or active.
  std::string subject;  ///< "Contour1", "Contour1 display".
  std::string text;     ///< "Contour1.Isosurfaces 100 → 150".
  std::string source;   ///< The pipeline source that it concerns, if any.
  std::string property; ///< With `from` and `to`, for a changed property.
  Json from;
  Json to;
  Key key = keys::kScene;

  /// Looking around, as opposed to work: it is restored, but earns no step of its own.
  bool isIncidental() const { return kind == "camera" || kind == "active"; }
};
using Changes = std::vector<Change>;

/// What a person would say changed, most telling first. ParaView's bookkeeping is left out.
Changes describeChanges(const State& before, const State& after);

/// Where `actual` falls short of `wanted`, bookkeeping included. A property that only one of them has, as
/// between two versions of ParaView, does not count.
Strings mismatches(const State& wanted, const State& actual);

/// At most `most` changes, and then one that counts the rest.
Json toJson(const Changes& changes, std::size_t most = 200);
/// The `text` of each change in the result of `toJson`.
Strings textsOf(const Json& changes);
/// "Added Clip1 (+2)", "Edited Clip1 (3 properties)", or "".
std::string titleFor(const Changes& changes);

} // namespace pvmcp
