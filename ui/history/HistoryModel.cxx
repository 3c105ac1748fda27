#include "ui/history/HistoryModel.h"

#include "scene/Change.h"
#include "ui/widgets/Widgets.h"

#include <algorithm>

namespace pvmcp {

HistoryModel::HistoryModel(History& history, std::function<std::vector<StepId>(RecordingId)> line, QObject* parent)
    : QAbstractListModel(parent), history_(history), lineOf_(std::move(line)) {}

void HistoryModel::show(RecordingId recording, const StepFilter& filter, bool newestFirst) {
  recording_ = recording;
  filter_ = filter;
  newestFirst_ = newestFirst;
  reload();
}

std::size_t HistoryModel::inTimeOrder(int row) const {
  return newestFirst_ ? rows_.size() - 1 - static_cast<std::size_t>(row) : static_cast<std::size_t>(row);
}

int HistoryModel::toRow(std::size_t position, std::size_t size) const {
  return static_cast<int>(newestFirst_ ? size - 1 - position : position);
}

bool HistoryModel::isOnLine(StepId id) const {
  return std::binary_search(line_.begin(), line_.end(), id);
}

bool HistoryModel::continuesRun(std::size_t entry) const {
  if (entry == 0 || isFiltered())
    return false;
  const StepOutline& step = entries_[entry];
  const StepOutline& previous = entries_[entry - 1];
  return step.kind == StepKind::Query && previous.kind == StepKind::Query && step.parent == previous.id &&
         unfolded_.count(previous.id) == 0 && isOnLine(step.id) == isOnLine(previous.id);
}

void HistoryModel::reload() {
  beginResetModel();
  headers_.clear();
  rows_.clear();
  entries_.clear();
  fault_.clear();
  try {
    line_ = lineOf_(recording_);
    entries_ = history_.outline(recording_, filter_);
    // After a restore into an earlier recording, the line starts there.
    const auto inherited = isFiltered() || entries_.empty()
                               ? line_.begin()
                               : std::lower_bound(line_.begin(), line_.end(), entries_.front().id);
    std::vector<StepOutline> earlier;
    for (auto id = line_.begin(); id != inherited; ++id)
      if (const std::optional<Step> step = history_.find(*id))
        earlier.push_back({step->id, step->parent, step->kind()});
    entries_.insert(entries_.begin(), earlier.begin(), earlier.end());
  } catch (const HistoryError& error) {
    fault_ = QString::fromUtf8(error.what());
  }
  for (std::size_t entry = 0; entry < entries_.size(); ++entry) {
    if (continuesRun(entry))
      ++rows_.back().count;
    else
      rows_.push_back({entry, 1});
  }
  endResetModel();
}

void HistoryModel::append(const StepOutline& entry) {
  entries_.push_back(entry);
  if (continuesRun(entries_.size() - 1)) {
    ++rows_.back().count;
    return;
  }
  const int row = toRow(rows_.size(), rows_.size() + 1);
  beginInsertRows({}, row, row);
  rows_.push_back({entries_.size() - 1, 1});
  endInsertRows();
}

void HistoryModel::update(StepId id) {
  if (id == StepId::None)
    return reload();
  headers_.remove(numberOf(id));
  try {
    const std::optional<Step> step = history_.find(id);
    const bool isOurs = step && step->recording == recording_;
    if (isOurs && step->headAfter() == id && step->parent == (line_.empty() ? StepId::None : line_.back()) &&
        (entries_.empty() || id > entries_.back().id))
      line_.push_back(id);
    const bool belongs = isOurs && (!isFiltered() || !history_.outline(recording_, filter_, id).empty());
    if (belongs && (entries_.empty() || id > entries_.back().id))
      append({id, step->parent, step->kind()});
    else if (isFiltered() && belongs != (rowOf(id) >= 0))
      reload();
  } catch (const HistoryError& error) {
    fault_ = QString::fromUtf8(error.what());
  }
  if (const int row = rowOf(id); row >= 0)
    Q_EMIT dataChanged(index(row), index(row));
}

void HistoryModel::unfold(int row) {
  const Row run = rows_[inTimeOrder(row)];
  for (std::size_t entry = run.first; entry < run.first + run.count; ++entry)
    unfolded_.insert(entries_[entry].id);
  reload();
}

int HistoryModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

StepId HistoryModel::idAt(int row) const {
  const Row& run = rows_[inTimeOrder(row)];
  return entries_[run.first + run.count - 1].id;
}

int HistoryModel::rowOf(StepId id) const {
  const auto run = std::partition_point(rows_.begin(), rows_.end(),
                                        [&](const Row& r) { return entries_[r.first + r.count - 1].id < id; });
  return run == rows_.end() || entries_[run->first].id > id
             ? -1
             : toRow(static_cast<std::size_t>(run - rows_.begin()), rows_.size());
}

HistoryModel::Header HistoryModel::header(int row) const {
  const StepId id = idAt(row);
  if (const Header* known = headers_.object(numberOf(id)))
    return *known;
  Header header;
  Step& step = header.step;
  try {
    step = history_.step(id);
  } catch (const std::exception& error) {
    step.id = id;
    step.status = StepStatus::Error;
    step.title = error.what();
  }
  header.isRestorable = step.before != Hash::None && step.status != StepStatus::Running;
  const Strings changes = textsOf(step.effects.changes);
  step.title = step.heading();
  step.code =
      shortened(firstLine(step.code.empty() ? changes.empty() ? step.out : listed(changes, 3) : step.code), 200);
  step.error = shortened(firstLine(step.error), 200);
  step.out = shortened(firstLine(step.out.empty() ? step.edit().value : step.out), 200);
  std::string().swap(step.err);
  step.effects = {};
  if (step.kind() == StepKind::Edit)
    step.details = EditDetails();
  headers_.insert(numberOf(id), new Header(header));
  return header;
}

QPixmap HistoryModel::thumbnail(Hash picture) const {
  if (const QPixmap* known = thumbnails_.object(numberOf(picture)))
    return *known;
  QPixmap thumbnail;
  try {
    thumbnail = toPixmap(history_.picture(picture), {120, 80});
  } catch (const HistoryError& error) {
    qWarning("ParaView MCP: %s", error.what());
  }
  thumbnails_.insert(numberOf(picture), new QPixmap(thumbnail));
  return thumbnail;
}

HistoryModel::Place HistoryModel::place(int row) const {
  const Row& run = rows_[inTimeOrder(row)];
  const std::size_t last = run.first + run.count - 1;
  const StepId id = entries_[last].id;
  Place place;
  place.isOnLine = isOnLine(id);
  place.isHead = !line_.empty() && line_.back() == id;
  place.isMove = entries_[last].kind == StepKind::Move;
  place.lineBefore = !line_.empty() && line_.front() < entries_[run.first].id && id <= line_.back();
  place.lineAfter = !line_.empty() && line_.front() <= id && id < line_.back();
  const auto joinsBranch = [&](std::size_t entry) {
    return entry > 0 && entry < entries_.size() && entries_[entry].kind != StepKind::Move &&
           entries_[entry].parent == entries_[entry - 1].id && !isOnLine(entries_[entry].id);
  };
  place.branchBefore = joinsBranch(run.first);
  place.branchAfter = joinsBranch(last + 1);
  return place;
}

QVariant HistoryModel::data(const QModelIndex& index, int role) const {
  if (!checkIndex(index, CheckIndexOption::IndexIsValid))
    return {};
  if (role == kIdRole)
    return QVariant::fromValue<qint64>(numberOf(idAt(index.row())));
  if (role != Qt::DisplayRole && role != Qt::AccessibleTextRole && role != Qt::ToolTipRole)
    return {};
  const Step step = header(index.row()).step;
  const int folded = foldedCount(index.row());
  const QString title = folded > 1 ? tr("%1 read-only commands").arg(folded) : QString::fromStdString(step.title);
  if (role == Qt::DisplayRole)
    return title;
  const QString text = tr("Step %1: %2\n%3")
                           .arg(QString::number(numberOf(step.id)), title,
                                QString::fromStdString(
                                    step.command + " by " + step.author + ", " + wordFor(step.status) + ", " +
                                    localTime(step.startedMs, "%F %T") + (step.error.empty() ? "" : "\n" + step.error) +
                                    (step.note.empty() ? "" : "\n" + step.note)));
  return role == Qt::ToolTipRole ? plainToolTip(text) : text;
}

} // namespace pvmcp
