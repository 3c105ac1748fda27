#pragma once

#include "ui/BridgeModel.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QProgressBar;
class QPushButton;

namespace pvmcp {

class StepActions;
class TextBlock;

/// Its color tells the state, and its shape what agents may do.
QIcon statusLight(const BridgeModel& bridge, const QPalette& palette);

/// What the bridge is doing, what agents may do, and whatever needs the analyst now.
class StatusView : public QWidget {
  Q_OBJECT

public:
  StatusView(BridgeModel& bridge, StepActions& actions, QWidget* parent = nullptr);

private:
  QLayout* makeModeRow();
  void refresh();

  BridgeModel& bridge_;
  QLabel* light_;
  QLabel* text_;
  QPushButton* stopStep_;
  QComboBox* mode_;
  QProgressBar* progress_;
  TextBlock* problem_;
};

} // namespace pvmcp
