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
  /// If the heading of a request is all that is selected.
  const HistoryModel::Group* selectedRequest() const;
  /// Both in the viewport's coordinates.
  Q_INVOKABLE QRect restoreButton(int row) const;
  Q_INVOKABLE QRect thumbnail(int row) const;
  void toggle(int row);
  /// Gives false if the list does not have it.
  bool goTo(StepId id);
  void goToNewest();

Q_SIGNALS:
  /// For a request, its first and last steps; else the same step twice.
  void restoreRequested(qint64 first, qint64 last, bool isForPicture);
  void copyRequested(qint64 step);
  void resultsClicked();
  /// How many rows have come in out of sight, since the reader left the newest.
  void unseenChanged(int count);

protected:
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent*) override {}
  void keyPressEvent(QKeyEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

private:
  void showDetails(StepId id);
  void fitDetails(StepId id);
  void fitHeadings();
  void setRowHeights(const std::vector<int>& rows, const std::function<int(int row)>& heightOf);
  int newestEnd() const;
  void follow(bool isFollowing);
  void rememberPlace();
  void returnToPlace();

  HistoryModel& model_;
  History& history_;
  StepDelegate* delegate_;
  std::set<StepId> expanded_;
  bool isFollowing_ = true;
  bool isResetting_ = false;
  int unseen_ = 0;
  StepId current_ = StepId::None;
  StepId anchor_ = StepId::None; ///< With its offset, the reader's place while the rows change.
  int anchorOffset_ = 0;
};

} // namespace pvmcp
