#include "history/Finding.h"

namespace pvmcp {

std::string Finding::hint() const {
  return (startsWith(text, "the ") ? "T" + text.substr(1) : text) + (mend.empty() ? "" : " Mend: `" + mend + "`");
}

Strings hintsFor(const Findings& findings) {
  constexpr std::size_t kMostHints = 8;
  Strings hints = foldedAlike(mapped(findings, &Finding::hint));
  if (const std::size_t count = hints.size(); count > kMostHints) {
    hints.resize(kMostHints);
    hints.push_back(fmt::format("And {}; the inspection lists them as these are mended.",
                                counted(count - kMostHints, "more finding")));
  }
  return hints;
}

} // namespace pvmcp
