#pragma once

#include "common/JsonFields.h"

namespace pvmcp {

/// A doubt could change a conclusion. A note only says what was done or assumed.
enum class Severity { Note, Doubt };
constexpr auto wordsOf(Severity) {
  return std::array{"note", "doubt"};
}

/// What an answer says about itself. `paraview_post.caveats` lists the codes.
struct Caveat {
  std::string code;
  Severity severity = Severity::Note;
  std::string text;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("code", self.code, kAlways);
    visit("severity", self.severity, kAlways);
    visit("text", self.text, kAlways);
  }
};
using Caveats = std::vector<Caveat>;

} // namespace pvmcp
