#pragma once

#include "ui/history/StepDelegate.h"

#include <QTableView>

namespace pvmcp {

/// The rows of the history. Only an expanded row has widgets. It is a table because that keeps its row
/// heights without asking each row, which a list or tree of 50,000 would do at every change.
class StepList : public QTableView {
  Q_OBJECT

public:
  StepList(HistoryModel& model, History& history, QWidget* parent = nullptr);

  /// Oldest first.
  std::vector<StepId> selectedSteps() const;
  /// In the viewport's coordinates.
  Q_INVOKABLE QRect restoreButton(int row) const;
  void toggle(int row);

Q_SIGNALS:
  void restoreRequested(qint64 step);
  void copyRequested(qint64 step);

protected:
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent*) override {}
  void keyPressEvent(QKeyEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

private:
  void showDetails(StepId id);
  void fitDetails(StepId id);
  int newestEnd() const;
  void rememberPlace();
  void returnToPlace();

  HistoryModel& model_;
  History& history_;
  StepDelegate* delegate_;
  std::set<StepId> expanded_;
  bool isFollowing_ = true;
  bool isResetting_ = false;
  StepId current_ = StepId::None;
  StepId anchor_ = StepId::None; ///< With its offset, the reader's place while the rows change.
  int anchorOffset_ = 0;
};

} // namespace pvmcp
