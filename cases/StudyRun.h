#pragma once

#include "cases/Verdict.h"
#include "cases/Workers.h"
#include "common/Progress.h"

namespace pvmcp {

struct StudyReport {
  std::string error; ///< Why there is no table: the control failed, or it was stopped.
  bool wasStopped = false;
  std::vector<CaseReport> cases;
  std::map<std::string, std::string> units; ///< By the name of each result that is no file.
  std::string table;
  Strings sheets;
  JsonValue convergence = JsonValue::object(); ///< If only the mesh differs, that of each column.
  Strings remarks;
  FileStamps inputs; ///< Of all cases.

  /// "12 cases: 10 ok, 2 failed. 9 unchanged since the last run."
  std::string summary() const;
};

/// Brings a saved study up to date: runs the control and the cases that have changed, and writes the table and the
/// sheets. Throws std::runtime_error if it cannot work at all.
StudyReport runStudy(const Study& study, const StudyOptions& options, const Progress& progress);
/// Throws std::invalid_argument if another process is running the study, or if it would write over data or over files
/// that no study made.
void requireFitFolder(const Study& study);

} // namespace pvmcp
