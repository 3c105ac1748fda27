#include "ui/history/HistoryModel.h"

#include "history/OutsideEffects.h"
#include "history/export/Formats.h"
#include "history/results/Answer.h"
#include "ui/widgets/Widgets.h"

namespace pvmcp {
namespace {

StepOutline outlineOf(const Step& step) {
  return {step.id, step.parent, step.kind(), step.effects.requestKey, marksOf(step)};
}

} // namespace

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
  if (step.kind != previous.kind || step.kind == StepKind::Edit || unfolded_.count(previous.id) != 0 ||
      ((step.marks | previous.marks) & marks::kMeasures) != 0)
    return false;
  return step.kind == StepKind::Move || (step.parent == previous.id && isOnLine(step.id) == isOnLine(previous.id));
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
    const auto reverts = [](const StepOutline& step) { return (step.marks & marks::kReverts) != 0; };
    reverted_ = anyOf(entries_, reverts) ? revertedSteps(history_, line_) : decltype(reverted_)();
    // Work that was continued lists all steps of the earlier recordings too.
    if (!isFiltered() && !entries_.empty() && !line_.empty() && line_.front() < entries_.front().id) {
      for (const RecordingId earlier : recordingsOf(history_, {{}, line_}))
        append(entries_, earlier == recording_ ? std::vector<StepOutline>() : history_.outline(earlier));
      std::sort(entries_.begin(), entries_.end(), [](const auto& a, const auto& b) { return a.id < b.id; });
    }
  } catch (const HistoryError& error) {
    fault_ = QString::fromUtf8(error.what());
  }
  for (auto& [key, group] : groups_)
    group = {StepId::None, StepId::None, 0, 0, group.isFolded};
  lastHeading_ = RequestKey::None;
  isReloading_ = true;
  for (std::size_t entry = 0; entry < entries_.size(); ++entry)
    addRowsFor(entry);
  isReloading_ = false;
  endResetModel();
}

void HistoryModel::addRowsFor(std::size_t entry) {
  const StepOutline& step = entries_[entry];
  bool isHidden = false;
  if (step.request != RequestKey::None && !isFiltered()) {
    Group& group = groups_[step.request];
    group = {group.first == StepId::None ? step.id : group.first, step.id,
             group.steps + (step.kind == StepKind::Query ? 0 : 1), group.marks | step.marks, group.isFolded};
    isHidden = group.isFolded;
    if (std::exchange(lastHeading_, step.request) != step.request)
      addRow(rows_.size(), {entry, 0, StepId{numberOf(step.id) - 1}});
  }
  std::size_t end = rows_.size();
  if (newestFirst_ && lastHeading_ != RequestKey::None) // The heading stays above its steps.
    rows_[--end].upTo = step.id;
  if (isHidden)
    return;
  Row* last = end > 0 ? &rows_[end - 1] : nullptr;
  if (last && last->count > 0 && last->first + last->count == entry && continuesRun(entry))
    *last = {last->first, last->count + 1, step.id};
  else
    addRow(end, {entry, 1, step.id});
}

void HistoryModel::addRow(std::size_t position, const Row& row) {
  if (!isReloading_)
    beginInsertRows({}, toRow(position, rows_.size() + 1), toRow(position, rows_.size() + 1));
  rows_.insert(rows_.begin() + static_cast<std::ptrdiff_t>(position), row);
  if (!isReloading_)
    endInsertRows();
}

void HistoryModel::update(StepId id) {
  if (id == StepId::None)
    return reload();
  headers_.remove(numberOf(id));
  try {
    const std::optional<Step> step = history_.find(id);
    const bool isOurs = step && (step->recording == recording_ || recording_ == RecordingId::None);
    if (isOurs && step->headAfter() == id && step->parent == (line_.empty() ? StepId::None : line_.back()) &&
        (entries_.empty() || id > entries_.back().id))
      line_.push_back(id);
    const bool belongs = isOurs && (!isFiltered() || !history_.outline(recording_, filter_, id).empty());
    if (belongs && (entries_.empty() || id > entries_.back().id)) {
      entries_.push_back(outlineOf(*step));
      addRowsFor(entries_.size() - 1);
    } else if (isFiltered() && belongs != (rowOf(id) >= 0)) {
      reload();
    } else if (belongs && step->effects.requestKey != RequestKey::None) {
      groups_[step->effects.requestKey].marks |= marksOf(*step);
    }
    if (isOurs && !step->edit().reverted.empty()) {
      reverted_ = revertedSteps(history_, line_);
      headers_.clear();
    }
  } catch (const HistoryError& error) {
    fault_ = QString::fromUtf8(error.what());
  }
  if (const int row = rowOf(id); row >= 0)
    Q_EMIT dataChanged(index(row), index(row));
}

void HistoryModel::setResults(const ResultsByRequest& results) {
  if (results.empty() && results_.empty())
    return;
  results_ = results;
  Q_EMIT resultsChanged();
}

std::vector<int> HistoryModel::headingRows() const {
  std::vector<int> rows;
  for (std::size_t position = 0; position < rows_.size(); ++position)
    if (rows_[position].count == 0)
      rows.push_back(toRow(position, rows_.size()));
  return rows;
}

const RequestResults& HistoryModel::resultsAt(int row) const {
  static const RequestResults none;
  const StepOutline& first = entries_[rows_[inTimeOrder(row)].first];
  const RequestResults* results = findIn(results_, first.request);
  return results && groups_.at(first.request).first == first.id ? *results : none;
}

void HistoryModel::toggleFold(int row) {
  const Row run = rows_[inTimeOrder(row)];
  if (run.count == 0)
    groups_[entries_[run.first].request].isFolded = !groupAt(row)->isFolded;
  for (std::size_t entry = run.first; entry < run.first + run.count; ++entry)
    unfolded_.insert(entries_[entry].id);
  reload();
}

void HistoryModel::reveal(StepId id) {
  const auto entry =
      std::partition_point(entries_.begin(), entries_.end(), [&](const StepOutline& e) { return e.id < id; });
  if (entry != entries_.end() && entry->id == id && std::exchange(groups_[entry->request].isFolded, false))
    reload();
}

const HistoryModel::Group* HistoryModel::groupAt(int row) const {
  const Row& run = rows_[inTimeOrder(row)];
  return run.count == 0 ? &groups_.at(entries_[run.first].request) : nullptr;
}

int HistoryModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

StepId HistoryModel::idAt(int row) const {
  const Row& run = rows_[inTimeOrder(row)];
  return run.count == 0 ? entries_[run.first].id : run.upTo;
}

int HistoryModel::rowOf(StepId id) const {
  const auto run = std::partition_point(rows_.begin(), rows_.end(), [&](const Row& r) { return r.upTo < id; });
  return run == rows_.end() || run->count == 0 || entries_[run->first].id > id
             ? -1
             : toRow(static_cast<std::size_t>(run - rows_.begin()), rows_.size());
}

StepHeader HistoryModel::header(int row) const {
  const StepId id = idAt(row);
  if (const StepHeader* known = headers_.object(numberOf(id)))
    return *known;
  StepHeader header{id, recording_, StepKind::Edit, StepStatus::Error};
  try {
    const StepId* revert = findIn(reverted_, id);
    header = headerOf(history_.step(id), revert ? *revert : StepId::None);
  } catch (const std::exception& error) {
    header.title = header.description = toQt(error.what());
  }
  headers_.insert(numberOf(id), new StepHeader(header));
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

QPixmap HistoryModel::thumbnail(const NamedResult& figure) const {
  const qint64 key = numberOf(hashOf(figure.thumbnail));
  if (!thumbnails_.contains(key))
    thumbnails_.insert(key, new QPixmap(toPixmap(fromBase64(figure.thumbnail), {160, 120})));
  return *thumbnails_.object(key);
}

HistoryModel::Place HistoryModel::place(int row) const {
  const Row& run = rows_[inTimeOrder(row)];
  Place place;
  if (run.count == 0) {
    place.isHeading = true;
    place.lineBefore = place.lineAfter = !line_.empty() && line_.front() <= run.upTo && run.upTo < line_.back();
    return place;
  }
  const std::size_t last = run.first + run.count - 1;
  const StepId id = run.upTo;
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
  const bool isHeading = groupAt(index.row()) != nullptr;
  if (role == kIdRole)
    return QVariant::fromValue<qint64>(isHeading ? 0 : numberOf(idAt(index.row())));
  if (role != Qt::DisplayRole && role != Qt::AccessibleTextRole && role != Qt::ToolTipRole)
    return {};
  const StepHeader step = header(index.row());
  const int folded = foldedCount(index.row());
  const QString title =
      isHeading ? step.request
      : folded == 1
          ? step.title
          : (step.kind == StepKind::Move ? tr("%1 undos and restores") : tr("%1 read-only commands")).arg(folded);
  if (role == Qt::DisplayRole)
    return title;
  QString text = isHeading     ? tr("Request: %1").arg(title)
                 : folded == 1 ? step.description
                               : title + "\n" + step.description;
  if (isHeading && !resultsAt(index.row()).answer.empty())
    text += "\n" + toQt(shortened(answerInWords(resultsAt(index.row())), 1000));
  for (const ListedResult& one : isHeading ? resultsAt(index.row()).results : ListedResults())
    text += "\n" + toQt(shortened(inWords(one.result), 200) +
                        (one.needsAttention() ? " (" + stateInWords(one.state) + ": " + one.why + ")" : ""));
  return role == Qt::ToolTipRole ? plainToolTip(text) : text;
}

} // namespace pvmcp
