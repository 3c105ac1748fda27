#pragma once

#include "ui/history/HistoryModel.h"

#include <QAbstractItemDelegate>

namespace pvmcp {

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
