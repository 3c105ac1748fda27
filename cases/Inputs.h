#pragma once

#include "cases/Verdict.h"

/// What differs between the cases of a study.
namespace pvmcp {

struct Sweep {
  std::string input;            ///< The one that is swept, or "" if there are none or several.
  std::optional<int> dimension; ///< If only the mesh differs, that in which it is refined.
};

/// Gives each case the `inputs` that differ, from its settings or else from the numbers in its name, and puts the cases
/// in their order. A case that differs from all the others in a setting that is not swept gets a doubt.
Sweep findInputs(std::vector<CaseReport>& cases);

} // namespace pvmcp
