#pragma once

#include "history/export/Export.h"
#include "ui/BridgeModel.h"

class QMenu;
class QWidget;

namespace pvmcp {

/// Asks where to, writes it in the background, and tells what came of it. Dialogs open over `parent`.
void askToExport(QWidget* parent, BridgeModel& bridge, const ExportRequest& request);
/// With an item for each format.
void fillExportMenu(QMenu& menu, QWidget* parent, BridgeModel& bridge, const ExportRequest& what);
/// The request with the findings of the live scene, if that is the scene which it is for.
ExportRequest withLiveFindings(BridgeModel& bridge, ExportRequest request);

} // namespace pvmcp
