#pragma once

#include "bridge/session/Results.h"
#include "cases/Verdict.h"

namespace pvmcp {

/// The result of `run_cases`.
struct CasesResult {
  bool ok = false;
  std::string error;
  StepId step = StepId::None;
  std::string summary;
  std::vector<CaseReport> cases;
  std::map<std::string, std::string> units; ///< By the name of each result that is no file.
  JsonValue convergence = JsonValue::object();
  std::string study;
  std::string table;
  std::string variable; ///< That holds the table.
  std::vector<EncodedImage> images;
  Strings hints;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("ok", self.ok, kAlways);
    visit("error", self.error, kOrNull);
    visit("entry_id", self.step);
    visit("summary", self.summary);
    visit("cases", self.cases, kAlways);
    visit("units", self.units);
    visit("convergence", self.convergence, kAlways);
    visit("study", self.study);
    visit("table", self.table, kOrNull);
    visit("variable", self.variable);
    visit("images", self.images, kAlways);
    visit("hints", self.hints, kAlways);
  }
};

} // namespace pvmcp
