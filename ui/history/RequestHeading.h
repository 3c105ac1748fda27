#pragma once

#include "ui/history/HistoryModel.h"

class QPainter;
class QStyleOptionViewItem;

namespace pvmcp {

/// The row above a request's steps: one line for its words, and under that its answer or its values, and its figures.
class RequestHeading {
public:
  RequestHeading(const HistoryModel& model, int row, const QFontMetrics& metrics);

  int height() const;
  /// `line` is the room for its words.
  void paint(QPainter& painter, const QStyleOptionViewItem& option, QRect line) const;

private:
  void paintValues(QPainter& painter, const QStyleOptionViewItem& option, QRect& line) const;
  void paintFigures(QPainter& painter, const QStyleOptionViewItem& option, const QRect& strip) const;
  int linesOfValues() const;

  const HistoryModel& model_;
  int row_;
  int lineHeight_;
  QString answer_;
  std::vector<const ListedResult*> values_; ///< Also the files that have no picture.
  std::vector<const ListedResult*> figures_;
};

} // namespace pvmcp
