#include "history/Blame.h"

#include "common/Files.h"
#include "scene/Record.h"

namespace pvmcp {
namespace {

bool sets(const Change& change, const std::string& subject, const std::string& property) {
  const bool isDisplay = subject == change.subject + " display";
  if (change.kind == ChangeKind::Added)
    return change.subject == subject || isDisplay || startsWith(subject, change.subject + ".");
  if (property == "ViewTime" && change.property == "AnimationTime") // The views follow it.
    return true;
  if (change.subject != subject)
    return false;
  if (property.empty() || change.kind == ChangeKind::Camera)
    return property.empty() ? !change.isIncidental() : startsWith(property, "Camera");
  if (change.kind == ChangeKind::Shown || change.kind == ChangeKind::Hidden)
    return property == "Visibility";
  return change.property.substr(0, change.property.find('[')) == property ||
         (endsWith(property, "Points") && change.property == "range") ||
         (holdsMap(property) && choosesMaps(change.property));
}

} // namespace

StepId lastToSet(History& history, const std::vector<StepId>& steps, const std::string& subject,
                 const std::string& property) {
  for (auto id = steps.rbegin(); id != steps.rend(); ++id)
    if (const std::optional<Step> step = history.find(*id))
      for (const Change& change : step->effects.changes)
        if (sets(change, subject, property))
          return *id;
  return StepId::None;
}

std::vector<StepId> writersOf(History& history, const std::filesystem::path& file) {
  return history.database().ids<StepId>(
      "SELECT DISTINCT step FROM files WHERE content_after = ? AND step > 0 ORDER BY step", hashOf(readFile(file)));
}

} // namespace pvmcp
