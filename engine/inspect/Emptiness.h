#pragma once

#include "engine/Proxies.h"

namespace pvmcp {

bool isEmpty(vtkPVDataInformation* data);
bool changesWithTime(vtkSMProxy* source);

/// Why a source has given nothing, and how to mend that. "" if it has, or if its input has not either.
std::string explainEmptiness(vtkSMProxy* source);

/// " Its input has, on points: p, T; on cells: id."
std::string arrayChoicesIn(vtkPVDataInformation* input);

} // namespace pvmcp
