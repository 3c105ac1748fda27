#pragma once

#include <QToolButton>

namespace pvmcp {

class BridgeModel;

/// For the toolbar, beside the light.
QToolButton* makeStopButton(BridgeModel& bridge);

/// The toolbar's status light. It opens the history in a popup.
class StatusButton : public QToolButton {
  Q_OBJECT

public:
  StatusButton(BridgeModel& bridge, QWidget* parent);
  void showPopup();

private:
  BridgeModel& bridge_;
  QWidget* popup_ = nullptr;
};

} // namespace pvmcp
