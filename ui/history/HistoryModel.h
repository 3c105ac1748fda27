#pragma once

#include "history/History.h"

#include <QAbstractListModel>
#include <QCache>
#include <QPixmap>

#include <set>

namespace pvmcp {

/// The steps of one recording. It holds only their outline, and reads a step when its row is drawn.
class HistoryModel : public QAbstractListModel {
  Q_OBJECT

public:
  static constexpr int kIdRole = Qt::UserRole;

  struct Header {
    Step step; ///< Without its long texts; `code` is the first line.
    bool isRestorable = false;
  };

  /// A row's place in the tree, in the order of time.
  struct Place {
    bool isOnLine = false;
    bool isHead = false;
    bool isMove = false;
    bool lineBefore = false; ///< The current line comes from earlier rows.
    bool lineAfter = false;
    bool branchBefore = false; ///< Its own abandoned branch does.
    bool branchAfter = false;
  };

  /// `line` gives the current line of a recording, oldest first.
  HistoryModel(History& history, std::function<std::vector<StepId>(RecordingId recording)> line,
               QObject* parent = nullptr);

  void show(RecordingId recording, const StepFilter& filter, bool newestFirst);
  /// Adds or refreshes one entry; for None, reads all again.
  void update(StepId id);
  void unfold(int row);

  int rowCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;

  RecordingId recording() const { return recording_; }
  bool isNewestFirst() const { return newestFirst_; }
  bool isFiltered() const { return !filter_.isEmpty(); }
  std::size_t entryCount() const { return entries_.size(); }
  /// Why the history could not be read, or "".
  const QString& fault() const { return fault_; }
  /// The newest step of the row.
  StepId idAt(int row) const;
  /// -1 if no row has it.
  int rowOf(StepId id) const;
  /// How many read-only steps the row stands for; 1 for any other.
  int foldedCount(int row) const { return static_cast<int>(rows_[inTimeOrder(row)].count); }
  Header header(int row) const;
  Place place(int row) const;
  /// Null if the picture is gone or cannot be read.
  QPixmap thumbnail(Hash picture) const;
  bool isThumbnailAtHand(Hash picture) const { return thumbnails_.contains(numberOf(picture)); }

private:
  struct Row {
    std::size_t first;
    std::size_t count;
  };

  std::size_t inTimeOrder(int row) const;
  int toRow(std::size_t position, std::size_t size) const;
  bool isOnLine(StepId id) const;
  bool continuesRun(std::size_t entry) const;
  void reload();
  void append(const StepOutline& entry);

  History& history_;
  std::function<std::vector<StepId>(RecordingId)> lineOf_;
  RecordingId recording_ = RecordingId::None;
  StepFilter filter_;
  bool newestFirst_ = false;
  std::vector<StepOutline> entries_;
  std::vector<Row> rows_;
  std::vector<StepId> line_;
  std::set<StepId> unfolded_;
  QString fault_;
  mutable QCache<qint64, Header> headers_{300};
  mutable QCache<qint64, QPixmap> thumbnails_{300};
};

} // namespace pvmcp
