#pragma once

#include "common/JsonFields.h"
#include "scene/Values.h"

namespace pvmcp {

/// `Set` is a value of a proxy that has just been made. `More` stands for the rest of a list that was cut short.
/// `Emptied` stands for all that a new task has removed.
enum class ChangeKind { Added, Removed, Renamed, Shown, Hidden, Changed, Set, Camera, Active, More, Emptied };
constexpr auto wordsOf(ChangeKind) {
  return std::array{"added", "removed", "renamed", "shown", "hidden", "changed",
                    "set",   "camera",  "active",  "more",  "emptied"};
}

/// One part of a patch, as a person would tell it.
struct Change {
  ChangeKind kind = ChangeKind::Changed;
  std::string subject;  ///< "Contour1", "Contour1 display".
  std::string text;     ///< "Contour1.Isosurfaces 100 → 150".
  std::string property; ///< With `from` and `to`, for a changed property.
  std::optional<JsonValue> from;
  std::optional<JsonValue> to;
  /// The rest is not stored or sent.
  std::string source; ///< The pipeline source that it concerns, if any.
  ProxyKey key = ProxyKey::None;
  bool isOfSelection = false;
  bool isOfApplying = false;
  bool isAssigned = false; ///< The step's code set this property itself.

  /// Whether only the camera or the active object changed. That is restored, but is not recorded as a step of its own.
  bool isIncidental() const { return kind == ChangeKind::Camera || kind == ChangeKind::Active; }
  /// Whether saved figures are out of date after this change. The active object and the view size do not affect them.
  bool outdatesFigures() const { return kind != ChangeKind::Active && property != "ViewSize"; }

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("kind", self.kind);
    visit("subject", self.subject);
    visit("text", self.text, kAlways);
    visit("property", self.property);
    visit("old", self.from, self.property.empty() ? WhenEmpty::LeaveOut : kOrNull);
    visit("new", self.to);
  }
};
using Changes = std::vector<Change>;

/// At most `most` changes, and then one that counts the rest.
Changes abridged(Changes changes, std::size_t most = 200);
Strings textsOf(const Changes& changes);

/// The main one of these changes, as a person would say it: "Added Clip1 and Text1", "Colored Clip1 by Temp". Or "".
std::string titleFor(const Changes& changes);

} // namespace pvmcp
