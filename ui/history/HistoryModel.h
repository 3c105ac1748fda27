#pragma once

#include "history/results/ResultList.h"
#include "ui/history/StepHeader.h"

#include <QAbstractListModel>
#include <QCache>
#include <QPixmap>

namespace pvmcp {

/// The steps of one recording, under their requests, or those of all that a search finds. It holds only their
/// outline, and reads a step when its row is drawn.
class HistoryModel : public QAbstractListModel {
  Q_OBJECT

public:
  static constexpr int kIdRole = Qt::UserRole;

  /// What the heading of a request stands for.
  struct Group {
    StepId first = StepId::None;
    StepId last = StepId::None;
    int steps = 0;      ///< Without the read-only ones.
    unsigned marks = 0; ///< Those of all its steps.
    bool isFolded = false;
  };

  /// A row's place in the tree, in the order of time.
  struct Place {
    bool isOnLine = false;
    bool isHead = false;
    bool isMove = false;
    bool isHeading = false;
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
  /// The headings show these.
  void setResults(const ResultsByRequest& results);
  /// Opens a run of steps, or opens or closes a request.
  void toggleFold(int row);
  /// Opens what hides the step, if anything does.
  void reveal(StepId id);

  int rowCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;

  RecordingId recording() const { return recording_; }
  bool isNewestFirst() const { return newestFirst_; }
  bool isFiltered() const { return !filter_.isEmpty(); }
  std::size_t entryCount() const { return entries_.size(); }
  /// Why the history could not be read, or "".
  const QString& fault() const { return fault_; }
  /// The newest step of the row; for a heading, the first below it.
  StepId idAt(int row) const;
  /// -1 if no row has it.
  int rowOf(StepId id) const;
  /// How many read-only steps, or undos and restores, the row stands for; 1 for any other step.
  int foldedCount(int row) const { return static_cast<int>(rows_[inTimeOrder(row)].count); }
  /// Null unless the row is the heading of a request.
  const Group* groupAt(int row) const;
  std::vector<int> headingRows() const;
  /// Those of the request that the row heads.
  const RequestResults& resultsAt(int row) const;
  StepHeader header(int row) const;
  Place place(int row) const;
  /// Null if the picture is gone or cannot be read.
  QPixmap thumbnail(Hash picture) const;
  QPixmap thumbnail(const NamedResult& figure) const;
  bool isThumbnailLoaded(Hash picture) const { return thumbnails_.contains(numberOf(picture)); }

Q_SIGNALS:
  void resultsChanged();

private:
  struct Row {
    std::size_t first;
    std::size_t count; ///< 0 for a heading.
    StepId upTo;       ///< Never falls from one row to the next, so that a step's row can be searched for.
  };

  std::size_t inTimeOrder(int row) const;
  int toRow(std::size_t position, std::size_t size) const;
  bool isOnLine(StepId id) const;
  bool continuesRun(std::size_t entry) const;
  void reload();
  void addRowsFor(std::size_t entry);
  void addRow(std::size_t position, const Row& row);

  History& history_;
  std::function<std::vector<StepId>(RecordingId)> lineOf_;
  RecordingId recording_ = RecordingId::None;
  StepFilter filter_;
  bool newestFirst_ = false;
  std::vector<StepOutline> entries_;
  std::vector<Row> rows_;
  std::vector<StepId> line_;
  std::set<StepId> unfolded_;
  std::map<RequestKey, Group> groups_;
  ResultsByRequest results_;
  std::map<StepId, StepId> reverted_;
  RequestKey lastHeading_ = RequestKey::None;
  bool isReloading_ = false;
  QString fault_;
  mutable QCache<qint64, StepHeader> headers_{300};
  mutable QCache<qint64, QPixmap> thumbnails_{300};
};

} // namespace pvmcp
