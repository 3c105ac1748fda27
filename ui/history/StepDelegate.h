#pragma once

#include "ui/history/HistoryModel.h"

#include <QAbstractItemDelegate>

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

/// Paints the header of a row, and its piece of the gutter.
class StepDelegate : public QAbstractItemDelegate {
  Q_OBJECT

public:
  static constexpr int kGutterWidth = 26;

  StepDelegate(const HistoryModel& model, QObject* parent) : QAbstractItemDelegate(parent), model_(model) {}

  static int headerHeight(const QFontMetrics& metrics);
  /// Where the row's Restore button is; empty if it has none.
  QRect restoreButton(const QRect& cell, const QFontMetrics& metrics, int row) const;
  /// Where its picture is; empty if it has none.
  QRect thumbnail(const QRect& cell, const QFontMetrics& metrics, int row) const;

  /// A frame reads only a few new thumbnails, so that fast scrolling stays smooth.
  void beginFrame() { thumbnailsAskedFor_ = 0; }
  bool lacksThumbnails() const { return thumbnailsAskedFor_ > kThumbnailsPerFrame; }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
  /// The view places an expanded row's details through this.
  void updateEditorGeometry(QWidget* details, const QStyleOptionViewItem& option, const QModelIndex&) const override;

private:
  static constexpr int kThumbnailsPerFrame = 2;

  void paintStep(QPainter& painter, const QStyleOptionViewItem& option, const QModelIndex& index) const;
  /// The first line of a row, up to its button.
  QRect titleLine(const QStyleOptionViewItem& option, int row) const;
  void paintGutter(QPainter& painter, const QStyleOptionViewItem& option, const HistoryModel::Place& place) const;
  void paintThumbnail(QPainter& painter, const QStyleOptionViewItem& option, Hash picture) const;

  const HistoryModel& model_;
  mutable int thumbnailsAskedFor_ = 0;
};

} // namespace pvmcp
