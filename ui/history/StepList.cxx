#include "ui/history/StepList.h"

#include "ui/history/StepDetails.h"
#include "ui/widgets/Theme.h"
#include "ui/widgets/Widgets.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>

namespace pvmcp {

StepList::StepList(HistoryModel& model, History& history, QWidget* parent)
    : QTableView(parent), model_(model), history_(history), delegate_(new StepDelegate(model, this)) {
  setObjectName("StepList");
  setAccessibleName(tr("Execution history"));
  setModel(&model);
  setItemDelegate(delegate_);
  setShowGrid(false);
  setTabKeyNavigation(false);
  setAutoScroll(false);
  setSelectionMode(ExtendedSelection);
  setVerticalScrollMode(ScrollPerPixel);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setContextMenuPolicy(Qt::CustomContextMenu);
  horizontalHeader()->hide();
  horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  verticalHeader()->hide();
  verticalHeader()->setMinimumSectionSize(0);
  verticalHeader()->setDefaultSectionSize(StepDelegate::headerHeight(fontMetrics()));

  QScrollBar* bar = verticalScrollBar();
  allow(DuringSteps::Everything, bar);
  bar->setSingleStep(fontMetrics().height() * 2);
  connect(bar, &QScrollBar::valueChanged, this,
          [this](int value) { follow(isResetting_ ? isFollowing_ : value == newestEnd()); });
  connect(bar, &QScrollBar::rangeChanged, this, [this, bar] {
    if (isFollowing_)
      bar->setValue(newestEnd());
  });
  connect(&model, &HistoryModel::modelAboutToBeReset, this, &StepList::rememberPlace);
  connect(&model, &HistoryModel::modelReset, this, &StepList::returnToPlace);
  connect(&model, &HistoryModel::resultsChanged, this, &StepList::fitHeadings);
  connect(&model, &HistoryModel::rowsInserted, this, [this, bar](const QModelIndex&, int row) {
    if (model_.groupAt(row))
      setRowHeight(row, RequestHeading(model_, row, fontMetrics()).height());
    if (!isFollowing_ && !model_.groupAt(row))
      Q_EMIT unseenChanged(++unseen_);
    if (model_.isNewestFirst() && !isFollowing_) { // The new row has pushed the reader's down.
      updateGeometries();
      bar->setValue(bar->value() + rowHeight(row));
    }
    viewport()->update(); // The head has moved.
  });
  connect(&model, &HistoryModel::dataChanged, this, [this](const QModelIndex& index) {
    if (expanded_.count(model_.idAt(index.row())) != 0)
      showDetails(model_.idAt(index.row()));
    viewport()->update(); // Its request's badges, or a step that it has reverted, may look different now.
  });
}

int StepList::newestEnd() const {
  return model_.isNewestFirst() ? 0 : verticalScrollBar()->maximum();
}

void StepList::follow(bool isFollowing) {
  isFollowing_ = isFollowing;
  if (isFollowing && std::exchange(unseen_, 0) > 0)
    Q_EMIT unseenChanged(0);
}

void StepList::goToNewest() {
  verticalScrollBar()->setValue(newestEnd());
  follow(true);
}

bool StepList::goTo(StepId id) {
  model_.reveal(id);
  const int row = model_.rowOf(id);
  if (row >= 0) {
    setCurrentIndex(model_.index(row));
    scrollTo(currentIndex(), PositionAtCenter);
  }
  return row >= 0;
}

void StepList::setRowHeights(const std::vector<int>& rows, const std::function<int(int row)>& heightOf) {
  verticalHeader()->setUpdatesEnabled(false); // Else it works out the place of every row after each of these.
  for (const int row : rows)
    setRowHeight(row, heightOf(row));
  verticalHeader()->setUpdatesEnabled(true);
  viewport()->update();
}

void StepList::fitHeadings() {
  setRowHeights(model_.headingRows(), [this](int row) { return RequestHeading(model_, row, fontMetrics()).height(); });
}

void StepList::rememberPlace() {
  isResetting_ = true;
  int top = rowAt(0);
  while (top >= 0 && top + 1 < model_.rowCount() && model_.groupAt(top)) // Only a step can be found again.
    ++top;
  anchor_ = top < 0 ? StepId::None : model_.idAt(top);
  anchorOffset_ = top < 0 ? 0 : rowViewportPosition(top);
  current_ = currentIndex().isValid() ? model_.idAt(currentIndex().row()) : StepId::None;
  for (const StepId id : expanded_) // The table would keep these heights for whichever rows come here.
    if (const int row = model_.rowOf(id); row >= 0)
      setRowHeight(row, verticalHeader()->defaultSectionSize());
  setRowHeights(model_.headingRows(), [this](int) { return verticalHeader()->defaultSectionSize(); });
}

void StepList::returnToPlace() {
  fitHeadings();
  for (const StepId id : expanded_)
    showDetails(id);
  if (const int row = model_.rowOf(current_); row >= 0)
    setCurrentIndex(model_.index(row));
  updateGeometries();
  const int anchor = model_.rowOf(anchor_);
  follow(isFollowing_ || anchor < 0);
  verticalScrollBar()->setValue(isFollowing_ ? newestEnd() : verticalHeader()->sectionPosition(anchor) - anchorOffset_);
  isResetting_ = false;
}

std::vector<StepId> StepList::selectedSteps() const {
  std::vector<StepId> ids;
  for (const QModelIndex& index : selectedIndexes())
    if (!model_.groupAt(index.row()))
      ids.push_back(model_.idAt(index.row()));
  std::sort(ids.begin(), ids.end());
  return ids;
}

const HistoryModel::Group* StepList::selectedRequest() const {
  return selectedIndexes().size() == 1 ? model_.groupAt(selectedIndexes().first().row()) : nullptr;
}

QRect StepList::thumbnail(int row) const {
  return delegate_->thumbnail(visualRect(model_.index(row)), fontMetrics(), row);
}

QRect StepList::restoreButton(int row) const {
  return delegate_->restoreButton(visualRect(model_.index(row)), fontMetrics(), row);
}

void StepList::toggle(int row) {
  const StepId id = model_.idAt(row);
  if (model_.groupAt(row)) {
    const int offset = rowViewportPosition(row);
    model_.toggleFold(row);
    for (row = 0; !model_.groupAt(row) || model_.idAt(row) != id;) // The heading stays under the pointer.
      ++row;
    setCurrentIndex(model_.index(row));
    verticalScrollBar()->setValue(verticalHeader()->sectionPosition(row) - offset);
  } else if (model_.foldedCount(row) > 1) {
    model_.toggleFold(row);
  } else if (expanded_.insert(id).second) {
    isFollowing_ = isFollowing_ && row == (model_.isNewestFirst() ? 0 : model_.rowCount() - 1);
    showDetails(id);
    updateGeometries();
    scrollTo(model_.index(row));
  } else {
    expanded_.erase(id);
    setIndexWidget(model_.index(row), nullptr);
    setRowHeight(row, verticalHeader()->defaultSectionSize());
  }
}

void StepList::showDetails(StepId id) {
  const int row = model_.rowOf(id);
  if (row < 0)
    return;
  // It covers the whole row, and lets the header and the gutter show through its margins.
  auto* details =
      new StepDetails(history_, id, {StepDelegate::kGutterWidth, verticalHeader()->defaultSectionSize(), 6, 8});
  if (const auto* earlier = qobject_cast<StepDetails*>(indexWidget(model_.index(row))))
    details->foldLike(*earlier);
  connect(details, &StepDetails::heightChanged, this, [this, id] { fitDetails(id); });
  setIndexWidget(model_.index(row), details);
  fitDetails(id);
}

void StepList::fitDetails(StepId id) {
  const int row = model_.rowOf(id);
  if (const QWidget* details = row < 0 ? nullptr : indexWidget(model_.index(row)))
    setRowHeight(row, details->hasHeightForWidth() ? details->heightForWidth(viewport()->width())
                                                   : details->sizeHint().height());
}

void StepList::mouseReleaseEvent(QMouseEvent* event) {
  QTableView::mouseReleaseEvent(event);
  const int row = rowAt(event->pos().y());
  if (row < 0 || row != currentIndex().row() || event->button() != Qt::LeftButton ||
      event->modifiers() != Qt::NoModifier || selectedIndexes().size() > 1)
    return;
  const bool isOnPicture = thumbnail(row).contains(event->pos()) && model_.header(row).isRestorable;
  const HistoryModel::Group* group = model_.groupAt(row);
  if (isOnPicture || restoreButton(row).contains(event->pos()))
    Q_EMIT restoreRequested(numberOf(group ? group->first : model_.idAt(row)),
                            numberOf(group ? group->last : model_.idAt(row)), isOnPicture);
  else if (group && event->pos().y() - rowViewportPosition(row) > 2 * fontMetrics().height())
    Q_EMIT resultsClicked();
  else if (event->pos().y() - rowViewportPosition(row) < verticalHeader()->defaultSectionSize())
    toggle(row);
}

void StepList::keyPressEvent(QKeyEvent* event) {
  const int row = currentIndex().row();
  const HistoryModel::Group* group = row >= 0 ? model_.groupAt(row) : nullptr;
  const bool isExpanded = group ? !group->isFolded : row >= 0 && expanded_.count(model_.idAt(row)) != 0;
  const int key = event->key();
  if (row >= 0 && event->matches(QKeySequence::Copy)) {
    Q_EMIT copyRequested(numberOf(model_.idAt(row)));
  } else if (row >= 0 &&
             (key == Qt::Key_Return || key == Qt::Key_Enter ||
              (isExpanded ? key == Qt::Key_Left || (key == Qt::Key_Escape && !group) : key == Qt::Key_Right))) {
    toggle(row);
  } else if (key == Qt::Key_Escape) {
    clearSelection();
    event->ignore();
  } else {
    QTableView::keyPressEvent(event);
    if (currentIndex().row() != row)
      scrollTo(currentIndex());
  }
}

void StepList::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  for (const StepId id : expanded_)
    fitDetails(id);
}

void StepList::paintEvent(QPaintEvent* event) {
  delegate_->beginFrame();
  QTableView::paintEvent(event);
  if (delegate_->lacksThumbnails())
    viewport()->update();
  if (model_.rowCount() > 0)
    return;
  const QString text =
      !model_.fault().isEmpty() ? tr("The history cannot be read.\n%1").arg(model_.fault())
      : model_.isFiltered()
          ? tr("No step matches.")
          : tr("No steps yet.\n\nWhat an agent does appears here, and you can take the pipeline back to any of it.");
  QPainter painter(viewport());
  painter.setPen(theme::faint(palette()));
  painter.drawText(viewport()->rect().adjusted(24, 0, -24, 0), Qt::AlignCenter | Qt::TextWordWrap, text);
}

} // namespace pvmcp
