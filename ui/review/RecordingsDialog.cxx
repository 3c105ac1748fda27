
#include "common/Files.h"
#include "ui/history/StepActions.h"
#include "ui/review/Dialogs.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QListView>
#include <QPushButton>

namespace pvmcp {
namespace {

constexpr QSize kRecordingPicture(108, 72);

} // namespace

/// It reads a recording when its row is first drawn.
class RecordingsDialog::Model : public QAbstractListModel {
public:
  Model(History& history, QObject* parent)
      : QAbstractListModel(parent), history_(history), recordings_(history.recordings()) {}

  int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(recordings_.size());
  }

  QVariant data(const QModelIndex& index, int role) const override {
    if (role != Qt::DisplayRole && role != Qt::DecorationRole && role != Qt::ToolTipRole)
      return {};
    const auto& [overview, picture] = entryAt(index.row());
    if (role == Qt::DecorationRole)
      return picture;
    if (role == Qt::ToolTipRole)
      return plainToolTip(toQt(overview.name + "\n" + listed(overview.dataFiles, 10)));
    Strings files;
    for (const std::string& path : overview.dataFiles)
      files.push_back(fs::path(path).filename().string());
    const Recording& recording = overview.recording;
    return toQt(fmt::format("{}\n{} · {}{}\n{}", overview.name.empty() ? "No steps yet" : shortened(overview.name, 90),
                            localTime(recording.startedMs, "%F %H:%M"),
                            counted(static_cast<std::size_t>(recording.steps), "step"),
                            recording.live ? " · running" : "", files.empty() ? "No data files" : listed(files, 3)));
  }

  const std::pair<Overview, QPixmap>& entryAt(int row) const {
    const auto [entry, isNew] = entries_.try_emplace(row);
    auto& [overview, picture] = entry->second;
    if (!isNew)
      return entry->second;
    overview.recording = recordings_.at(static_cast<std::size_t>(row));
    picture = QPixmap(kRecordingPicture);
    picture.fill(Qt::transparent);
    try {
      overview = overviewOf(history_, overview.recording);
      if (const QPixmap whole = toPixmap(history_.picture(overview.picture), kRecordingPicture); !whole.isNull())
        picture = whole.copy(QRect(whole.rect().center() - picture.rect().center(), kRecordingPicture));
    } catch (const HistoryError& error) {
      overview.name = error.what();
    }
    return entry->second;
  }

  void rename(int row, const std::string& name) {
    recordings_.at(static_cast<std::size_t>(row)).name = name;
    entries_.erase(row);
    Q_EMIT dataChanged(index(row), index(row));
  }

private:
  History& history_;
  std::vector<Recording> recordings_;
  mutable std::map<int, std::pair<Overview, QPixmap>> entries_;
};

RecordingsDialog::RecordingsDialog(BridgeModel& bridge, StepActions& actions)
    : QDialog(actions.dialogParent()), bridge_(bridge), model_(new Model(bridge.history(), this)),
      list_(new QListView) {
  list_->setObjectName("Recordings");
  list_->setAccessibleName(tr("Recordings"));
  list_->setUniformItemSizes(true);
  list_->setSpacing(2);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setModel(model_);

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  const auto add = [&](const QString& text, const char* name, const std::function<void()>& action) {
    QPushButton* button = pushButton(text, name, action);
    buttons->addButton(button, QDialogButtonBox::ActionRole);
    button->setEnabled(model_->rowCount({}) > 0);
    return button;
  };
  QPushButton* showSteps = add(tr("Show Steps"), "ShowSteps", [this] {
    accept();
    Q_EMIT stepsWanted(numberOf(chosen().recording.id));
  });
  QPushButton* resume = add(tr("Continue…"), "Continue", [this, &actions] {
    accept();
    if (const std::optional<Step>& last = chosen().last)
      actions.askToRestore(last->id, last->id, Moment::After);
  });
  add(tr("Report…"), "ReportOfRecording", [this] {
    accept();
    askToExport(parentWidget(), bridge_, {"html", chosen().recording.id});
  });
  add(tr("Rename…"), "Rename", [this] { rename(); });
  setUpDialog(this, tr("Recordings"), buttons)->addWidget(list_);
  showSteps->setDefault(true);
  connect(list_, &QListView::doubleClicked, showSteps, &QPushButton::click);
  connect(list_->selectionModel(), &QItemSelectionModel::currentChanged, this,
          [this, resume] { resume->setEnabled(chosen().last && chosen().last->before != Hash::None); });
  list_->setCurrentIndex(model_->index(0));
}

const Overview& RecordingsDialog::chosen() const {
  return model_->entryAt(list_->currentIndex().row()).first;
}

void RecordingsDialog::rename() {
  askText(this, tr("Rename Recording"), tr("Name:"), toQt(chosen().name), [this](const std::string& name) {
    showingFailure(this, [&] {
      bridge_.runNow("name_recording", {{"recording", chosen().recording.id}, {"name", name}});
      model_->rename(list_->currentIndex().row(), name);
    });
  });
}

} // namespace pvmcp
