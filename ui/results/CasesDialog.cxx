
#include "bridge/commands/CasesResult.h"
#include "bridge/wire/Protocol.h"
#include "cases/CasePaths.h"
#include "cases/StudyOutput.h"
#include "cases/Task.h"
#include "history/files/Pieces.h"
#include "ui/review/Dialogs.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QTabWidget>
#include <QTreeWidget>

namespace pvmcp {
namespace {

QWidget* tableFor(const CasesResult& result, const QPalette& palette) {
  auto* table = new QTreeWidget;
  table->setObjectName("CaseTable");
  table->setRootIsDecorated(false);
  table->setUniformRowHeights(true);
  const std::vector<Strings> rows = tableInWords(result.cases, result.units);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    QStringList cells;
    for (const std::string& cell : rows[row])
      cells << toQt(cell);
    if (row == 0) {
      table->setHeaderLabels(cells << "note");
      continue;
    }
    const CaseReport& one = result.cases[row - 1];
    const std::string note = trimmed(one.error + " " + join(one.hints, " "));
    auto* item = new QTreeWidgetItem(table, cells << toQt(withShortPaths(replaced(note, "\n", " "))));
    item->setToolTip(table->columnCount() - 1, note.empty() ? "" : plainToolTip(toQt(note)));
    if (one.status != CaseStatus::Ok)
      item->setForeground(
          table->columnCount() - 2,
          theme::color(one.status == CaseStatus::Failed ? theme::Tone::Red : theme::Tone::Amber, palette));
  }
  for (int column = 0; column + 1 < table->columnCount(); ++column)
    table->resizeColumnToContents(column);
  return table;
}

class CasesDialog : public QDialog {
public:
  CasesDialog(BridgeModel& bridge, const JsonValue& params, QWidget* parent) : QDialog(parent), bridge_(bridge) {
    setObjectName("ParaViewMCPCases");
    status_->setObjectName("CasesStatus");
    buttons_->addButton(stop_, QDialogButtonBox::ActionRole);
    column_ = setUpDialog(this, QObject::tr("Other Cases"), buttons_);
    column_->addWidget(status_);
    column_->addWidget(progress_);
    resize(760, sizeHint().height());
    connect(&bridge, &BridgeModel::statusChanged, progress_, [this] { showProgress(); });
    connect(&bridge, &QObject::destroyed, this, [this] { delete this; });
    bridge.submit(kRunCases, params, this, [this](const JsonValue& reply) { finish(reply); });
  }

private:
  void showProgress() {
    if (const std::optional<RunningCommand> work = bridge_.controller().queue().inBackground();
        work && !work->task.empty()) {
      status_->setText(QObject::tr("Finished %1").arg(toQt(work->task)));
      progress_->setValue(static_cast<int>(work->progress.value_or(0) * 100));
    }
  }

  void finish(const JsonValue& reply) {
    delete progress_;
    delete stop_;
    try {
      const CasesResult result = resultOf(reply);
      Strings lines{result.ok ? result.summary : result.error};
      append(lines, linesOfConvergence(result.convergence));
      append(lines, result.hints);
      status_->setText(toQt(join(lines, "\n")));
      if (result.ok)
        showOutput(result);
    } catch (const WireError& error) {
      status_->setText(QObject::tr("Nothing was run: %1.").arg(toQt(error.what())));
    }
  }

  void showOutput(const CasesResult& result) {
    column_->addWidget(tableFor(result, palette()), 1);
    auto* sheets = new QTabWidget;
    sheets->setObjectName("Sheets");
    for (const EncodedImage& sheet : result.images)
      sheets->addTab(new PictureLabel(fromBase64(sheet.base64)), menuText(fs::path(sheet.path).filename().string()));
    column_->addWidget(sheets);
    sheets->setVisible(!result.images.empty());
    for (const auto& [text, path] :
         {std::pair(QObject::tr("Open the Table"), result.table), {QObject::tr("Open the Folder"), result.study}})
      buttons_->addButton(pushButton(text, "Open", [this, file = path] { openFile(this, file); }),
                          QDialogButtonBox::ActionRole);
    resize(width(), result.images.empty() ? 400 : 700);
  }

  BridgeModel& bridge_;
  QLabel* status_ = plainLabel(QObject::tr("Starting…"));
  QProgressBar* progress_ = new QProgressBar;
  QDialogButtonBox* buttons_ = new QDialogButtonBox(QDialogButtonBox::Close);
  QPushButton* stop_ = pushButton(QObject::tr("Stop"), "StopCases",
                                  [this] { bridge_.controller().queue().stopBackgroundWork("the analyst"); });
  QVBoxLayout* column_ = nullptr;
};

/// The folder that holds the case of this file, and so most likely the others.
fs::path folderBeside(const fs::path& file) {
  if (const fs::path folder = foamCaseOf(file); !folder.empty())
    return folder.parent_path();
  const fs::path outer = file.parent_path().parent_path();
  return expandPattern((outer / "*" / file.filename()).string()).size() > 1 ? outer : file.parent_path();
}

QLineEdit* folderField(const char* name, const fs::path& folder) {
  auto* field = new QLineEdit(toQt(folder.string()));
  field->setObjectName(name);
  QAction* browse = field->addAction(field->style()->standardIcon(QStyle::SP_DirOpenIcon), QLineEdit::TrailingPosition);
  QObject::connect(browse, &QAction::triggered, field, [field] {
    auto* dialog = new QFileDialog(field, {}, field->text());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    QObject::connect(dialog, &QFileDialog::fileSelected, field, &QLineEdit::setText);
    showDialog(dialog);
  });
  return field;
}

} // namespace

void askToRunCases(QWidget* parent, BridgeModel& bridge) {
  showingFailure(parent, [&] {
    const Strings read = Task(bridge.history(), bridge.timeline().line(), StepId::None).filesRead();
    const fs::path start = read.empty() ? fs::current_path() : folderBeside(read[0]);
    QLineEdit* cases = folderField("Cases", start);
    QLineEdit* output = folderField("Output", start.string() + "-study");
    auto* time = new QComboBox;
    time->setObjectName("Time");
    time->setEditable(true);
    time->addItems({"", "first", "last"});
    time->lineEdit()->setPlaceholderText(QObject::tr("As recorded, or first, last or a number"));
    auto* form = new QFormLayout;
    form->addRow(QObject::tr("The &cases are in:"), cases);
    form->addRow(QObject::tr("&Time:"), time);
    form->addRow(QObject::tr("&Write the table into:"), output);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(QObject::tr("Run"), QDialogButtonBox::AcceptRole);
    auto* dialog = new QDialog(parent);
    setUpDialog(dialog, QObject::tr("Run on Other Cases"), buttons)->addLayout(form);
    dialog->resize(560, dialog->sizeHint().height());
    QObject::connect(dialog, &QDialog::accepted, parent, [=, &bridge] {
      const std::string folder = cases->text().toStdString();
      JsonValue params{{"cases", patternForCasesIn(folder, read)},
                       {"output", output->text().toStdString()},
                       {"request", "Run on " + withShortPaths(folder)}};
      setIfAny(params, "time", time->currentText().trimmed().toStdString());
      showDialog(new CasesDialog(bridge, params, parent));
    });
    showDialog(dialog);
  });
}

} // namespace pvmcp
