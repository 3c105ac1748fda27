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

} // namespace pvmcp
