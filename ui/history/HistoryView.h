#pragma once

#include "ui/BridgeModel.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QMenu;
class QToolButton;

namespace pvmcp {

class HistoryModel;
class Section;
class StepActions;
class StepList;

/// The history with its controls, for the dock and the toolbar's popup alike.
class HistoryView : public QWidget {
  Q_OBJECT

public:
  HistoryView(BridgeModel& bridge, StepActions& actions, QWidget* parent = nullptr);

  /// Goes to the step that wrote a file with this one's content.
  Q_INVOKABLE void showWriterOf(const QString& file);
  /// Drops whatever filter hides the step.
  void goTo(StepId id);

protected:
  bool event(QEvent* event) override;

private:
  QLayout* makeControls();
  QLayout* makePositionBar();
  void fillSelectionMenu(QMenu& menu);
  void showRecording(RecordingId recording);
  void updateResults();
  void fillFilterMenu(QMenu& menu);
  void fillMoreMenu(QMenu& menu);
  Q_SLOT void refilter();
  void onHistoryChanged(StepId id);
  void updateControls();
  RecordingId shownRecording() const;

  BridgeModel& bridge_;
  StepActions& actions_;
  HistoryModel* model_;
  StepList* list_;
  Section* section_ = nullptr;
  QLineEdit* search_;
  QLabel* scope_;
  QToolButton* undo_ = nullptr;
  QToolButton* redo_ = nullptr;
  QToolButton* position_ = nullptr;
  QTimer typing_;
  StepFilter filter_;
  RecordingId earlierRecording_ = RecordingId::None; ///< 0 for the current one.
  bool newestFirst_;
  bool isStale_ = true; ///< Nothing is read or drawn while the view is hidden.
};

} // namespace pvmcp
