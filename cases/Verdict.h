#pragma once

#include "cases/Study.h"

/// Whether a case's results can be believed.
namespace pvmcp {

enum class CaseStatus { Ok, Failed, Unchecked };
constexpr auto wordsOf(CaseStatus) {
  return std::array{"ok", "failed", "unchecked"};
}

/// One case, as `run_cases` gives it.
struct CaseReport {
  Case subject;
  CaseStatus status = CaseStatus::Ok;
  JsonValue results = JsonValue::object(); ///< Values by name; for a file, its path. A failed case has none.
  std::string error;                       ///< Why it is not ok.
  Strings hints;
  Caveats caveats;
  bool isCached = false;
  Strings moved;                          ///< "lift 12.1 → 13.4", since the run before.
  JsonValue inputs = JsonValue::object(); ///< The settings in which the cases differ.
  std::map<std::string, double> uncertainties;
  /// These are not sent.
  JsonValue settings = JsonValue::object();
  std::optional<double> timeShown;
  bool hasOriginalsBounds = true;

  bool needsAttention() const { return status != CaseStatus::Ok || !hints.empty(); }

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit(kInline, self.subject);
    visit("status", self.status);
    visit("results", self.results, kAlways);
    visit("error", self.error, kOrNull);
    visit("hints", self.hints, kAlways);
    visit("caveats", self.caveats, kAlways);
    visit("cached", self.isCached, kAlways);
    visit("inputs", self.inputs, kAlways);
    visit("uncertainties", self.uncertainties);
    visit("moved", self.moved);
  }
};

/// How the original's run differs from what was recorded, or "".
std::string faultOfControl(const Study& study, const CaseRecord& control);
CaseReport judgeCase(const Study& study, const CaseRecord& record, const CaseRecord& control);
/// "lift 12.1 → 13.4" for each value that differs.
Strings movedValues(const std::vector<NamedResult>& before, const std::vector<NamedResult>& after);

} // namespace pvmcp
