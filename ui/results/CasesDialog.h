#pragma once

#include "ui/BridgeModel.h"

class QWidget;

namespace pvmcp {

/// Asks for the cases, the time and the output, does the task for each case, and shows the progress, and then the table
/// and the sheets.
void askToRunCases(QWidget* parent, BridgeModel& bridge);

} // namespace pvmcp
