#include "scene/Change.h"

#include "scene/SceneNames.h"

#include <cctype>

namespace pvmcp {
namespace {

constexpr std::size_t kLongestValueInTitle = 30;

/// "A", "A and B", "A, B and C".
std::string enumerated(Strings names) {
  if (names.size() < 2 || names.size() > 3)
    return listed(names, 2);
  const std::string last = names.back();
  names.pop_back();
  return join(names, ", ") + " and " + last;
}

/// People say "Slice1" for its display and its plane too.
std::string ownerOf(const Change& change) {
  return change.source.empty() ? change.subject : change.source;
}

std::string titleForValue(const Change& change) {
  const JsonValue value = change.to.value_or(JsonValue());
  const std::string words = value.is_string() ? value.get<std::string>() : inWords(value);
  const std::string array = change.subject.substr(0, change.subject.rfind(" color map"));
  if (change.property == "preset")
    return fmt::format("Colored {} with {}", array, words);
  if (change.property == "range" && value.size() == 2)
    return fmt::format("Rescaled {} from {} to {}", array, inWords(value[0]), inWords(value[1]));
  if (change.property == "RGBPoints")
    return "Changed the colors of " + array;
  if (change.property == "Representation")
    return fmt::format("Showed {} as {}", ownerOf(change), words);
  if (change.property == "ColorArrayName") {
    const std::string name = value.is_array() && !value.empty() ? inWords(value.back()) : words;
    return value.empty() || value == "" || (value.is_array() && value.back() == "")
               ? fmt::format("Gave {} a solid color", ownerOf(change))
               : fmt::format("Colored {} by {}", ownerOf(change), name);
  }
  if (change.subject == "animation" && endsWith(change.property, "Time"))
    return "Went to the time " + words;
  const std::string what = fmt::format("the {} of {}", spacedName(change.property), ownerOf(change));
  return words.empty() || words.size() > kLongestValueInTitle ? "Changed " + what : "Set " + what + " to " + words;
}

} // namespace

Changes abridged(Changes changes, std::size_t most) {
  if (changes.size() > most) {
    const Change rest{ChangeKind::More, "", "and " + counted(changes.size() - most, "more change")};
    changes.resize(most);
    changes.push_back(rest);
  }
  return changes;
}

Strings textsOf(const Changes& changes) {
  return mapped(changes, &Change::text);
}

std::string titleFor(const Changes& changes) {
  if (changes.size() > 1 && changes[0].kind == ChangeKind::Emptied)
    return titleFor({changes.begin() + 1, changes.end()});
  if (changes.empty())
    return "";
  // Choosing a preset or an array changes other properties along with it.
  const auto cause = findIf(changes, [](const Change& change) {
    return change.kind == ChangeKind::Changed && (change.property == "preset" || change.property == "ColorArrayName");
  });
  const Change& first = changes.front();
  const bool isArrival = first.kind == ChangeKind::Added || first.kind == ChangeKind::Removed || first.isOfApplying;
  if (cause != changes.end() && !isArrival)
    return titleForValue(*cause);

  const std::string verb = first.text.substr(0, first.text.find(' ') + 1);
  Strings alike;
  for (const Change& change : changes)
    if (first.property.empty() && change.kind == first.kind && startsWith(change.text, verb))
      alike.push_back(change.text.substr(verb.size()));
    else if (!first.property.empty() && !change.property.empty() && ownerOf(change) == ownerOf(first))
      alike.push_back(spacedName(change.property));
  if (!first.property.empty())
    return alike.size() == 1 ? titleForValue(first) : "Changed the " + enumerated(alike) + " of " + ownerOf(first);
  std::string title = alike.empty() ? first.text : verb + enumerated(alike);
  if (!startsWith(title, first.subject))
    title[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(title[0])));
  return title;
}

} // namespace pvmcp
