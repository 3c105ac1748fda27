#pragma once

#include <QToolButton>

class QBoxLayout;

namespace pvmcp {

class BridgeModel;
class StepActions;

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
void addBanners(QBoxLayout& column, BridgeModel& bridge, StepActions& actions);
/// What the bridge is doing, what agents may do, and whatever needs the analyst now.
QWidget* makeStatusView(BridgeModel& bridge, StepActions& actions);

} // namespace pvmcp
