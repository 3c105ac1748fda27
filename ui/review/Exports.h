#pragma once

#include "history/export/Export.h"
#include "ui/BridgeModel.h"

class QMenu;
class QWidget;

namespace pvmcp {

/// Asks where to, writes it in the background, and tells what came of it. Dialogs open over `parent`.
void askToExport(QWidget* parent, BridgeModel& bridge, const ExportRequest& request);
/// With the three formats that most people need, and the others one level down.
void fillExportMenu(QMenu& menu, QWidget* parent, BridgeModel& bridge, const ExportRequest& what);

} // namespace pvmcp
