#include "ui/history/HistoryView.h"

#include "history/Blame.h"
#include "ui/history/StepActions.h"
#include "ui/history/StepList.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QDropEvent>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>

namespace pvmcp {
namespace {

constexpr int kTypingPauseMs = 80;
constexpr std::size_t kMostMenuItems = 40;

QString menuText(const std::string& text) {
  return toQt(shortened(text, 60)).replace("&", "&&");
}

void addChoice(QMenu& menu, const QString& text, bool isChosen, const std::function<void()>& choose) {
  QAction* action = menu.addAction(text, &menu, choose);
  action->setCheckable(true);
  action->setChecked(isChosen);
}

/// Gives the button a menu that is filled each time that it opens.
void attachMenu(QToolButton* button, const std::function<void(QMenu&)>& fill) {
  auto* menu = new QMenu(button);
  button->setMenu(menu);
  QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, fill] {
    menu->clear();
    qDeleteAll(menu->findChildren<QMenu*>(QString(), Qt::FindDirectChildrenOnly));
    try {
      fill(*menu);
    } catch (const HistoryError& error) {
      menu->addAction(menuText(error.what()))->setEnabled(false);
    }
  });
}

} // namespace

HistoryView::HistoryView(BridgeModel& bridge, StepActions& actions, QWidget* parent)
    : QWidget(parent), bridge_(bridge), actions_(actions), search_(new QLineEdit), scope_(plainLabel()),
      newestFirst_(bridge.recall("newest_first", false)) {
  setObjectName("HistoryView");
  setAcceptDrops(true);
  filter_.errorsOnly = bridge.recall("errors_only", false);
  filter_.bookmarksOnly = bridge.recall("bookmarks_only", false);
  model_ = new HistoryModel(
      bridge.history(),
      [&bridge](RecordingId recording) {
        return recording == bridge.timeline().recording() ? bridge.timeline().line()
                                                          : bridge.history().line(bridge.history().headOf(recording));
      },
      this);
  list_ = new StepList(*model_, bridge.history());

  auto* content = new QWidget;
  content->setObjectName("History");
  auto* column = new QVBoxLayout(content);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(4);
  column->addLayout(makeControls());
  column->addWidget(scope_);
  column->addWidget(list_, 1);
  section_ = new Section({}, content, bridge.recall("history_open", true));
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(section_);

  typing_.setSingleShot(true);
  typing_.setInterval(kTypingPauseMs);
  connect(search_, &QLineEdit::textChanged, &typing_, qOverload<>(&QTimer::start));
  connect(search_, &QLineEdit::returnPressed, list_, qOverload<>(&QWidget::setFocus));
  connect(&typing_, &QTimer::timeout, this, &HistoryView::refilter);
  connect(section_->heading(), &QToolButton::toggled, this,
          [this](bool open) { bridge_.remember("history_open", open); });
  connect(&bridge, &BridgeModel::historyChanged, this, [this](qint64 step) { onHistoryChanged(StepId{step}); });
  connect(&bridge, &BridgeModel::statusChanged, this, &HistoryView::updateControls);
  connect(list_, &StepList::restoreRequested, this,
          [this](qint64 step) { actions_.askToRestore(StepId{step}, "before"); });
  connect(list_, &StepList::copyRequested, this, [this](qint64 step) { actions_.copyCode(StepId{step}); });
  connect(list_, &QWidget::customContextMenuRequested, this, [this](const QPoint& point) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    actions_.fillStepMenu(*menu, list_->selectedSteps());
    menu->popup(list_->viewport()->mapToGlobal(point));
  });
}

QLayout* HistoryView::makeControls() {
  search_->setObjectName("Search");
  search_->setAccessibleName(tr("Search the history"));
  search_->setPlaceholderText(tr("Search"));
  search_->setClearButtonEnabled(true);
  scope_->setObjectName("Scope");
  undo_ = iconButton(theme::Symbol::Undo, tr("Undo the last step"), "Undo");
  redo_ = iconButton(theme::Symbol::Redo, tr("Redo"), "Redo");
  connect(undo_, &QToolButton::clicked, this, [this] { actions_.move("undo", JsonValue::object()); });
  connect(redo_, &QToolButton::clicked, this, [this] { actions_.move("redo", JsonValue::object()); });
  QToolButton* filter = iconButton(theme::Symbol::Filter, tr("Filter, order and recordings"), "Filter");
  QToolButton* more = iconButton(theme::Symbol::More, tr("Actions, export and recipes"), "More");
  attachMenu(filter, [this](QMenu& menu) { fillFilterMenu(menu); });
  attachMenu(more, [this](QMenu& menu) { fillMoreMenu(menu); });

  auto* row = new QHBoxLayout;
  row->setSpacing(1);
  for (QWidget* widget : std::initializer_list<QWidget*>{search_, filter, undo_, redo_, more})
    row->addWidget(widget);
  return row;
}

void HistoryView::fillFilterMenu(QMenu& menu) {
  const auto addSwitch = [&](const QString& text, bool& value, const char* name) {
    addChoice(menu, text, value, [this, &value, name] {
      bridge_.remember(name, value = !value);
      refilter();
    });
  };
  const auto addNames = [&](const QString& title, const Strings& names, std::string& value) {
    QMenu* submenu = menu.addMenu(title);
    submenu->setEnabled(!names.empty() || !value.empty());
    for (std::size_t i = 0; i <= std::min(names.size(), kMostMenuItems * 5); ++i) {
      const std::string name = i == 0 ? "" : names[i - 1];
      addChoice(*submenu, i == 0 ? tr("Any") : menuText(name), name == value, [this, &value, name] {
        value = name;
        refilter();
      });
    }
  };
  addSwitch(tr("Errors Only"), filter_.errorsOnly, "errors_only");
  addSwitch(tr("Bookmarks Only"), filter_.bookmarksOnly, "bookmarks_only");
  addNames(tr("Author"), bridge_.history().authors(shownRecording()), filter_.author);
  addNames(tr("What Touched"), bridge_.history().touchedSources(shownRecording()), filter_.source);
  menu.addSeparator();
  addSwitch(tr("Newest First"), newestFirst_, "newest_first");

  QMenu* recordings = menu.addMenu(tr("Recording"));
  recordings->setStyleSheet("QMenu { menu-scrollable: 1; }");
  for (const Recording& recording : bridge_.history().recordings()) {
    const bool isCurrent = recording.id == bridge_.timeline().recording();
    const QString text = toQt(localTime(recording.startedMs, "%F %H:%M") + ", " +
                              counted(static_cast<std::size_t>(recording.steps), "step"));
    addChoice(*recordings, isCurrent ? tr("Current") : text, recording.id == shownRecording(),
              [this, id = isCurrent ? RecordingId::None : recording.id] {
                earlierRecording_ = id;
                refilter();
              });
  }
}

void HistoryView::fillMoreMenu(QMenu& menu) {
  const std::vector<StepId> selected = list_->selectedSteps();
  QMenu* steps = menu.addMenu(selected.size() > 1 ? tr("Selected Steps") : tr("Selected Step"));
  steps->setEnabled(!selected.empty());
  actions_.fillStepMenu(*steps, selected);
  menu.addAction(tr("Take Checkpoint…"), &actions_, &StepActions::takeCheckpoint);
  menu.addSeparator();
  actions_.fillExportMenu(*menu.addMenu(tr("Export")), {"", shownRecording()});
  menu.addAction(tr("Import a Bundle…"), &actions_, &StepActions::askToImport);
  menu.addAction(tr("Recipes…"), &actions_, &StepActions::showRecipes);
  menu.addSeparator();
  menu.addAction(tr("Delete This Recording…"), this, [this] { actions_.askToDeleteRecording(shownRecording()); });
}

RecordingId HistoryView::shownRecording() const {
  return earlierRecording_ != RecordingId::None ? earlierRecording_ : bridge_.timeline().recording();
}

void HistoryView::refilter() {
  isStale_ = false;
  filter_.text = search_->text().trimmed().toStdString();
  model_->show(shownRecording(), filter_, newestFirst_);
  if (earlierRecording_ != RecordingId::None && model_->rowCount() == 0 && filter_.isEmpty()) { // It has been deleted.
    earlierRecording_ = RecordingId::None;
    model_->show(shownRecording(), filter_, newestFirst_);
  }
  updateControls();
}

void HistoryView::onHistoryChanged(StepId id) {
  if (!isVisible())
    isStale_ = true;
  else if (id == StepId::None)
    refilter();
  else
    model_->update(id);
}

void HistoryView::updateControls() {
  const std::size_t count = model_->entryCount();
  section_->heading()->setText(count == 1 ? tr("Execution History (1 entry)")
                                          : tr("Execution History (%1 entries)").arg(count));
  undo_->setEnabled(!bridge_.timeline().undoable().empty());
  redo_->setEnabled(!bridge_.timeline().redoable().empty());

  QStringList limits;
  if (earlierRecording_ != RecordingId::None)
    limits << tr("another recording (%1)").arg(numberOf(earlierRecording_));
  if (filter_.errorsOnly)
    limits << tr("errors");
  if (filter_.bookmarksOnly)
    limits << tr("bookmarks");
  if (!filter_.author.empty())
    limits << tr("steps by %1").arg(toQt(filter_.author));
  if (!filter_.source.empty())
    limits << tr("what touched %1").arg(toQt(filter_.source));
  scope_->setText(tr("Showing %1").arg(limits.join(", ")));
  scope_->setVisible(!limits.isEmpty());
}

void HistoryView::showWriterOf(const QString& file) {
  try {
    const std::vector<StepId> writers = writersOf(bridge_.history(), file.toStdString());
    if (writers.empty())
      return tell(this, tr("No step wrote this file."),
                  tr("None in the history left a file with the content of %1.").arg(file));
    const RecordingId recording = bridge_.history().step(writers.back()).recording;
    earlierRecording_ = recording == bridge_.timeline().recording() ? RecordingId::None : recording;
    filter_ = {};
    search_->clear();
    refilter();
    list_->setCurrentIndex(model_->index(model_->rowOf(writers.back()), 0));
    list_->scrollTo(list_->currentIndex());
  } catch (const std::runtime_error& error) {
    tell(this, tr("That could not be done."), toQt(error.what()));
  }
}

bool HistoryView::event(QEvent* event) {
  if (event->type() == QEvent::DragEnter || event->type() == QEvent::Drop) {
    auto* drop = static_cast<QDropEvent*>(event);
    const QString file = drop->mimeData()->urls().value(0).toLocalFile();
    drop->setAccepted(!file.isEmpty());
    if (event->type() == QEvent::Drop && !file.isEmpty())
      showWriterOf(file);
    return true;
  }
  if (event->type() == QEvent::Show && isStale_)
    refilter();
  // ParaView has shortcuts of its own for these keys. While the focus is in here, they are ours.
  if (event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress) {
    auto* key = static_cast<QKeyEvent*>(event);
    const bool isFind = key->matches(QKeySequence::Find);
    const bool clearsSearch = key->key() == Qt::Key_Escape && !search_->text().isEmpty();
    if (event->type() == QEvent::ShortcutOverride &&
        (isFind || key->matches(QKeySequence::Copy) || key->key() == Qt::Key_Escape)) {
      event->accept();
      return true;
    }
    if (event->type() == QEvent::KeyPress && (isFind || clearsSearch)) {
      isFind ? search_->selectAll() : search_->clear();
      (isFind ? static_cast<QWidget*>(search_) : list_)->setFocus();
      event->accept();
      return true;
    }
  }
  return QWidget::event(event);
}

} // namespace pvmcp
