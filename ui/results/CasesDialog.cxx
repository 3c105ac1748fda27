#include "ui/results/CasesDialog.h"

#include "bridge/commands/CasesResult.h"
#include "bridge/wire/Protocol.h"
#include "cases/CasePaths.h"
#include "cases/StudyOutput.h"
#include "cases/Task.h"
#include "ui/review/StepDialogs.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QHeaderView>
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
  CasesDialog(BridgeModel& bridge, const std::string& pattern, QWidget* parent) : QDialog(parent), bridge_(bridge) {
    setObjectName("ParaViewMCPCases");
    status_->setObjectName("CasesStatus");
    buttons_->addButton(stop_, QDialogButtonBox::ActionRole);
    column_ = setUpDialog(this, QObject::tr("Other Cases"), buttons_);
    column_->addWidget(status_);
    column_->addWidget(progress_);
    resize(760, sizeHint().height());
    connect(&bridge, &BridgeModel::statusChanged, progress_, [this] { showProgress(); });
    connect(&bridge, &QObject::destroyed, this, [this] { delete this; });
    bridge.submit(kRunCases,
                  {{"cases", pattern}, {"request", "Run on " + withShortPaths(pattern.substr(0, pattern.rfind("/*")))}},
                  this, [this](const JsonValue& reply) { finish(reply); });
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

} // namespace

void askToRunCases(QWidget* parent, BridgeModel& bridge) {
  showingFailure(parent, [&] {
    const Strings read = Task(bridge.history(), bridge.timeline().line(), StepId::None).filesRead();
    auto* dialog = new QFileDialog(parent, QObject::tr("The Folder That Holds the Other Cases"),
                                   read.empty() ? "" : toQt(fs::path(read[0]).parent_path().string()));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, [parent, &bridge, read](const QString& folder) {
      (new CasesDialog(bridge, patternForCasesIn(folder.toStdString(), read), parent))->show();
    });
    dialog->open();
  });
}

} // namespace pvmcp
