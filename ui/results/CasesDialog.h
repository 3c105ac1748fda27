#pragma once

#include "ui/BridgeModel.h"

class QWidget;

namespace pvmcp {

/// Asks for a folder, does the task for each case in it, and shows the progress, and then the table and the sheets.
void askToRunCases(QWidget* parent, BridgeModel& bridge);

} // namespace pvmcp
