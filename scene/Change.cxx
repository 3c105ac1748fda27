#include "scene/Change.h"

#include <algorithm>
#include <cctype>

namespace pvmcp {

Changes abridged(Changes changes, std::size_t most) {
  if (changes.size() > most) {
    const Change rest{ChangeKind::More, "", "and " + counted(changes.size() - most, "more change")};
    changes.resize(most);
    changes.push_back(rest);
  }
  return changes;
}

Strings textsOf(const Changes& changes) {
  Strings texts;
  for (const Change& change : changes)
    texts.push_back(change.text);
  return texts;
}

std::string titleFor(Changes changes) {
  const auto isDetail = [](const Change& change) { return change.kind == ChangeKind::Set; };
  if (!std::all_of(changes.begin(), changes.end(), isDetail))
    changes.erase(std::remove_if(changes.begin(), changes.end(), isDetail), changes.end());
  if (changes.empty())
    return "";
  const auto editsSubject = [&](const Change& change) {
    return change.kind == ChangeKind::Changed && change.subject == changes.front().subject;
  };
  if (changes.size() > 1 && changes.front().property != "preset" &&
      std::all_of(changes.begin(), changes.end(), editsSubject))
    return fmt::format("Edited {} ({} properties)", changes.front().subject, changes.size());
  std::string title = changes.front().text;
  if (!startsWith(title, changes.front().subject))
    title[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(title[0])));
  return changes.size() == 1 ? title : fmt::format("{} (+{})", title, changes.size() - 1);
}

} // namespace pvmcp
