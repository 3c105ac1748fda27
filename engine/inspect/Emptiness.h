#pragma once

#include "engine/Proxies.h"
#include "history/Finding.h"

namespace pvmcp {

bool isEmpty(vtkPVDataInformation* data);
bool changesWithTime(vtkSMProxy* source);

/// Why a source has given nothing, and how to mend that. Nothing if it has data, or if its input has none either.
std::optional<Finding> explainEmptiness(vtkSMProxy* source, const std::string& view = "");

/// " Its input has, on points: p, T; on cells: id."
std::string arrayChoicesIn(vtkPVDataInformation* input);

} // namespace pvmcp
