#include "ui/history/HistoryView.h"

#include "history/Blame.h"
#include "history/StepSearch.h"
#include "ui/history/StepActions.h"
#include "ui/history/StepList.h"
#include "ui/review/Dialogs.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QDropEvent>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>

namespace pvmcp {
namespace {

/// The line in which the analyst writes to the agent. A note is about the selected step, if there is one.
class NoteLine : public QLineEdit {
public:
  NoteLine(BridgeModel& bridge, StepList& list) : bridge_(bridge), list_(list) {
    setObjectName("NoteLine");
    setAccessibleName(tr("Note to the agent"));
    setToolTip(tr("Enter sends it. The agent gets it with its next reply, along with the selected step and whatever is "
                  "selected in the view."));
    allow(DuringSteps::Everything, this);
    const auto prompt = [this] {
      setPlaceholderText(subject() == StepId::None ? tr("Write to the agent")
                                                   : tr("Write to the agent about #%1").arg(numberOf(subject())));
    };
    connect(list.selectionModel(), &QItemSelectionModel::selectionChanged, this, prompt);
    connect(list.model(), &QAbstractItemModel::modelReset, this, prompt);
    connect(this, &QLineEdit::returnPressed, this, &NoteLine::send);
    prompt();
  }

private:
  StepId subject() const {
    const std::vector<StepId> steps = list_.selectedSteps();
    return steps.size() == 1 ? steps[0] : StepId::None;
  }

  void send() {
    const QString note = text().trimmed();
    if (note.isEmpty())
      return;
    JsonValue params{{"text", note.toStdString()}};
    if (subject() != StepId::None)
      params["entry_id"] = subject();
    clear();
    bridge_.submit(kNote, params, this, [this, note](const JsonValue& reply) {
      if (reply.contains("error") && text().isEmpty())
        setText(note);
      showingFailure(this, [&] { resultOf(reply); });
      list_.goToNewest();
    });
  }

  BridgeModel& bridge_;
  StepList& list_;
};

constexpr int kTypingPauseMs = 80;
constexpr std::size_t kMostMenuItems = 200;
constexpr std::int64_t kMostStepsRead = 5000; // So that the first letters of a search never stall the typing.

void addChoice(QMenu& menu, const QString& text, bool isChosen, const std::function<void()>& choose) {
  QAction* action = menu.addAction(text, &menu, choose);
  action->setCheckable(true);
  action->setChecked(isChosen);
}

} // namespace

HistoryView::HistoryView(BridgeModel& bridge, StepActions& actions, QWidget* parent)
    : QWidget(parent), bridge_(bridge), actions_(actions), search_(new QLineEdit), scope_(plainLabel()),
      newestFirst_(bridge.recall("newest_first", false)) {
  setObjectName("HistoryView");
  setAcceptDrops(true);
  allow(DuringSteps::Scrolling, this);
  filter_.errorsOnly = bridge.recall("errors_only", false);
  filter_.bookmarksOnly = bridge.recall("bookmarks_only", false);
  model_ = new HistoryModel(
      bridge.history(),
      [&bridge](RecordingId recording) {
        return recording == bridge.timeline().recording() || recording == RecordingId::None
                   ? bridge.timeline().line()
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
  column->addWidget(new NoteLine(bridge, *list_));
  column->addLayout(makePositionBar());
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
  connect(&bridge, &BridgeModel::resultsChanged, this, &HistoryView::updateResults);
  connect(list_, &StepList::resultsClicked, &bridge, &BridgeModel::resultsWanted);
  connect(&bridge, &BridgeModel::statusChanged, this, &HistoryView::updateControls);
  connect(list_, &StepList::restoreRequested, this, [this](qint64 first, qint64 last, bool isForPicture) {
    actions_.askToRestore(StepId{first}, StepId{last}, isForPicture ? Moment::After : Moment::Before);
  });
  connect(&bridge, &BridgeModel::moved, this, [this] {
    if (model_->recording() != bridge_.timeline().recording())
      showRecording(bridge_.timeline().recording());
  });
  connect(list_, &StepList::copyRequested, this, [this](qint64 step) { actions_.copyCode(StepId{step}); });
  connect(list_, &QWidget::customContextMenuRequested, this, [this](const QPoint& point) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    fillSelectionMenu(*menu);
    menu->popup(list_->viewport()->mapToGlobal(point));
  });
}

QLayout* HistoryView::makeControls() {
  search_->setObjectName("Search");
  search_->setAccessibleName(tr("Search the history"));
  search_->setPlaceholderText(tr("Search all recordings"));
  search_->setClearButtonEnabled(true);
  scope_->setObjectName("Scope");
  undo_ = iconButton(theme::Symbol::Undo, tr("Undo the last step"), "Undo");
  redo_ = iconButton(theme::Symbol::Redo, tr("Redo"), "Redo");
  connect(undo_, &QToolButton::clicked, this, [this] { actions_.move("undo", JsonValue::object()); });
  connect(redo_, &QToolButton::clicked, this, [this] { actions_.move("redo", JsonValue::object()); });
  QToolButton* filter = iconButton(theme::Symbol::Filter, tr("Filter and order"), "Filter");
  QToolButton* more = iconButton(theme::Symbol::More, tr("Export, earlier work and more"), "More");
  attachMenu(filter, [this](QMenu& menu) { fillFilterMenu(menu); });
  attachMenu(more, [this](QMenu& menu) { fillMoreMenu(menu); });

  auto* row = new QHBoxLayout;
  row->setSpacing(1);
  for (QWidget* widget : std::initializer_list<QWidget*>{search_, filter, undo_, redo_, more})
    row->addWidget(widget);
  return row;
}

QLayout* HistoryView::makePositionBar() {
  position_ = linkButton({}, "Position", [this] { goTo(bridge_.timeline().head()); });
  position_->setToolTip(tr("Show the step that the scene is at"));
  QToolButton* unseen = linkButton({}, "Unseen", [this] { list_->goToNewest(); });
  unseen->hide();
  allow(DuringSteps::Everything, unseen);
  connect(list_, &StepList::unseenChanged, unseen, [this, unseen](int count) {
    unseen->setText((newestFirst_ ? tr("↑ %1 new") : tr("↓ %1 new")).arg(count));
    unseen->setVisible(count > 0);
  });
  auto* row = new QHBoxLayout;
  row->setSpacing(1);
  row->addWidget(position_);
  row->addWidget(unseen);
  row->addStretch();
  return row;
}

void HistoryView::fillSelectionMenu(QMenu& menu) {
  if (const HistoryModel::Group* request = list_->selectedRequest())
    actions_.fillRequestMenu(menu, request->first, request->last);
  else
    actions_.fillStepMenu(menu, list_->selectedSteps());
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
    for (std::size_t i = 0; i <= std::min(names.size(), kMostMenuItems); ++i) {
      const std::string name = i == 0 ? "" : names[i - 1];
      addChoice(*submenu, i == 0 ? tr("Any") : menuText(name), name == value, [this, &value, name] {
        value = name;
        refilter();
      });
    }
  };
  addSwitch(tr("Errors Only"), filter_.errorsOnly, "errors_only");
  addSwitch(tr("Bookmarks Only"), filter_.bookmarksOnly, "bookmarks_only");
  for (const auto& [kind, text] : {std::pair(EffectKind::File, tr("Wrote or Deleted Files")),
                                   {EffectKind::Process, tr("Ran Programs")},
                                   {EffectKind::Network, tr("Contacted Hosts")}})
    addChoice(menu, text, (filter_.effects & bitOf(kind)) != 0, [this, bit = bitOf(kind)] {
      filter_.effects ^= bit;
      refilter();
    });
  addNames(tr("Author"), bridge_.history().authors(shownRecording()), filter_.author);
  addNames(tr("What Touched"), bridge_.history().touchedSources(shownRecording()), filter_.source);
  menu.addSeparator();
  addSwitch(tr("Newest First"), newestFirst_, "newest_first");
}

void HistoryView::fillMoreMenu(QMenu& menu) {
  const std::vector<StepId> selected = list_->selectedSteps();
  QMenu* steps = menu.addMenu(list_->selectedRequest() ? tr("Selected Request")
                              : selected.size() > 1    ? tr("Selected Steps")
                                                       : tr("Selected Step"));
  steps->setEnabled(!selected.empty() || list_->selectedRequest());
  fillSelectionMenu(*steps);
  fillExportMenu(*menu.addMenu(tr("Export")), actions_.dialogParent(), bridge_, {"", shownRecording()});
  addItem(menu, tr("Recordings…"), tr("The histories of earlier runs of ParaView, to look at or to continue"), [this] {
    showingFailure(this, [this] {
      auto* dialog = new RecordingsDialog(bridge_, actions_);
      connect(dialog, &RecordingsDialog::stepsWanted, this, [this](qint64 id) { showRecording(RecordingId{id}); });
      showDialog(dialog);
    });
  });
  QMenu& rare = *menu.addMenu(tr("More"));
  addItem(rare, tr("Take Checkpoint…"), tr("Give the scene as it is now a name, to return to it later"),
          [this] { actions_.takeCheckpoint(); });
  addItem(rare, tr("Recipes…"), tr("Steps that you have saved to run again"),
          [this] { showingFailure(this, [this] { showRecipes(actions_.dialogParent(), bridge_); }); });
  addItem(rare, tr("Import a Bundle…"), tr("Add work that was exported on another machine"),
          [this] { actions_.askToImport(); });
  addItem(rare, tr("Delete This Recording…"), tr("Remove all the steps that are listed here from the disk"),
          [this] { actions_.askToDeleteRecording(shownRecording()); });
}

void HistoryView::updateResults() {
  showingFailure(this, [this] {
    model_->setResults(earlierRecording_ == RecordingId::None
                           ? bridge_.results()
                           : resultsOf(bridge_.history(), ExportRequest{"", earlierRecording_}));
  });
}

RecordingId HistoryView::shownRecording() const {
  return earlierRecording_ != RecordingId::None ? earlierRecording_ : bridge_.timeline().recording();
}

void HistoryView::refilter() {
  isStale_ = false;
  filter_.text = search_->text().trimmed().toStdString();
  filter_.mostStepsRead = kMostStepsRead;
  model_->show(filter_.text.empty() ? shownRecording() : RecordingId::None, filter_, newestFirst_);
  if (earlierRecording_ != RecordingId::None && model_->rowCount() == 0 && filter_.isEmpty()) { // It has been deleted.
    earlierRecording_ = RecordingId::None;
    model_->show(shownRecording(), filter_, newestFirst_);
  }
  if (filter_.isEmpty()) // Else there are no headings.
    updateResults();
  updateControls();
}

void HistoryView::showRecording(RecordingId recording) {
  earlierRecording_ = recording == bridge_.timeline().recording() ? RecordingId::None : recording;
  search_->clear();
  typing_.stop();
  refilter();
}

void HistoryView::goTo(StepId id) {
  if (earlierRecording_ == RecordingId::None && list_->goTo(id))
    return;
  filter_ = {};
  showRecording(bridge_.timeline().recording());
  list_->goTo(id);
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

  const StepId head = bridge_.timeline().head();
  position_->setText(head == StepId::None ? tr("At the start") : tr("Now at #%1").arg(numberOf(head)));
  position_->setEnabled(head != StepId::None || earlierRecording_ != RecordingId::None);

  QStringList limits;
  if (hasOnlyShortWords(filter_.text))
    limits << tr("matches in the last %1 steps").arg(kMostStepsRead);
  else if (!filter_.text.empty() && filter_.hasOnlyText() && count >= kMostStepsRead)
    limits << tr("the newest %1 matches in all recordings").arg(count);
  else if (!filter_.text.empty())
    limits << tr("matches in all recordings");
  else if (earlierRecording_ != RecordingId::None)
    limits << tr("another recording (%1)").arg(numberOf(earlierRecording_));
  if (filter_.errorsOnly)
    limits << tr("errors");
  if (filter_.bookmarksOnly)
    limits << tr("bookmarks");
  if (filter_.effects != 0)
    limits << tr("effects beyond the scene");
  if (!filter_.author.empty())
    limits << tr("steps by %1").arg(toQt(filter_.author));
  if (!filter_.source.empty())
    limits << tr("what touched %1").arg(toQt(filter_.source));
  scope_->setText(tr("Showing %1").arg(limits.join(", ")));
  scope_->setVisible(!limits.isEmpty());
}

void HistoryView::showWriterOf(const QString& file) {
  showingFailure(this, [&] {
    const std::vector<StepId> writers = writersOf(bridge_.history(), file.toStdString());
    if (writers.empty())
      return tell(this, tr("No step wrote this file."),
                  tr("None in the history left a file with the content of %1.").arg(file));
    filter_ = {};
    showRecording(bridge_.history().step(writers.back()).recording);
    list_->goTo(writers.back());
  });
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
