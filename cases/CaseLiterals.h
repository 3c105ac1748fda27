#pragma once

#include "common/Text.h"

/// The places in a task's code that were typed for its original case.
namespace pvmcp {

struct OriginalCase {
  std::string path;
  bool isFolder = false;
  std::string workingFolder; ///< From which the code's relative paths start.
  Strings shared;
};

/// The code with each string that names the original made from `variable`, a pathlib.Path: "/runs/a/flow.vtu" becomes
/// f"{CASE}/flow.vtu".
std::string withCaseVariable(const std::string& code, const OriginalCase& original, const std::string& variable);
/// The code with `chosen_time(…)` around each place that sets this time as a plain number.
std::string withChosenTime(const std::string& code, double recordedTime);
/// The code with `skip_draft` in place of each statement that only saves a figure.
std::string withoutSavingFigures(const std::string& code);
/// The positions and cameras that are plain numbers: "Origin = [0, 0, 5] (line 12)".
Strings typedPositionsIn(const std::string& code);

/// Of a task, whose first assignment is `CASE = Path("…")`. Throws std::invalid_argument if it has none.
std::string withCaseAtTop(const std::string& task, const std::string& casePath);
/// The same for any case, and whatever the comments say.
std::string essenceOf(const std::string& task);

} // namespace pvmcp
