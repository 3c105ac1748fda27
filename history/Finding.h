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

/// A doubt about the scene or its picture. Its code is that of a rule, and docs/findings.md has a row for each.
struct Finding : Caveat {
  Finding() = default;
  Finding(std::string rule, std::string about, std::string fault, std::string remedy = {}, std::string setting = {},
          std::string inView = {}, bool isBlank = false)
      : Caveat{std::move(rule), Severity::Doubt, std::move(fault)}, subject(std::move(about)), mend(std::move(remedy)),
        cause(std::move(setting)), view(std::move(inView)), explainsBlankFrame(isBlank) {}

  std::string subject; ///< "Clip1 display".
  std::string mend;    ///< Python that mends it, or "".
  /// The rest is not stored or sent.
  std::string cause; ///< The setting at fault. If it changes and the fault stays, the finding is reported again.
  std::string view;
  bool explainsBlankFrame = false;
  bool reportOnlyOnScreenshot = false; ///< An empty view, for one, is no fault until someone takes its picture.
  Strings othersMended;                ///< What `mend` changes, if that is not the subject.

  /// The same for as long as the same fault lasts.
  std::string id() const { return code + " " + subject; }
  /// The text, and then " Mend: `code`".
  std::string hint() const;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("rule", self.code, kAlways);
    visit("subject", self.subject, kAlways);
    visit("text", self.text, kAlways);
    visit("mend", self.mend, kOrNull);
  }
};
using Findings = std::vector<Finding>;

/// One hint for the findings of one rule that differ in their numbers alone, and at most eight in all.
Strings hintsFor(const Findings& findings);

} // namespace pvmcp
