#pragma once

#include <QWidget>

namespace pvmcp {

class BridgeModel;

/// The content of the dock: status, settings, history and results.
class Panel : public QWidget {
  Q_OBJECT

public:
  Panel(BridgeModel& bridge, QWidget* parent);
  QSize sizeHint() const override { return {380, 600}; }
};

QWidget* makeSettingsView(BridgeModel& bridge);
QWidget* makeResultsView(BridgeModel& bridge, QWidget* dialogParent);

} // namespace pvmcp
