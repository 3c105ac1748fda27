#pragma once

#include "ui/BridgeModel.h"

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace pvmcp {

class StepActions;
class TextBlock;

QIcon statusLight(BridgeModel::State state, const QPalette& palette);

/// What the bridge is doing, and whatever needs the analyst now: a step to approve, a crash to recover from.
class StatusView : public QWidget {
  Q_OBJECT

public:
  /// The one button that works while a step runs.
  static constexpr const char* kStopButtonName = "ParaViewMCPStopStep";

  StatusView(BridgeModel& bridge, StepActions& actions, QWidget* parent = nullptr);

private:
  QWidget* makeApproval();
  static QWidget* makeRecovery(const Step& step, StepActions& actions);
  void refresh();

  BridgeModel& bridge_;
  QLabel* light_;
  QLabel* text_;
  QPushButton* startStop_;
  QPushButton* stopStep_;
  QProgressBar* progress_;
  TextBlock* problem_;
  QWidget* approval_ = nullptr;
  QLabel* approvalText_;
  TextBlock* approvalCode_;
  std::uint64_t ticket_ = 0;
};

} // namespace pvmcp
