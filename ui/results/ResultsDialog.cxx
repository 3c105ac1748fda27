#include "ui/results/ResultsDialog.h"

#include "bridge/wire/Protocol.h"
#include "ui/results/CasesDialog.h"
#include "ui/review/StepDialogs.h"
#include "ui/widgets/Widgets.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QPushButton>
#include <QTreeWidget>

namespace pvmcp {
namespace {

constexpr QSize kResultPicture(96, 64);

/// With all its digits, and laid out so that a spreadsheet takes a vector as a row and a table as a table.
std::string forClipboard(const JsonValue& value) {
  if (!value.is_structured())
    return value.is_string() ? value.get<std::string>() : dump(value);
  std::vector<Strings> rows(value.is_object() ? 1 : 0);
  for (const auto& [name, part] : value.items()) {
    const std::size_t first = value.is_object() ? 1 : 0;
    const JsonValue column = part.is_array() && value.is_object() ? part : JsonValue::array({part});
    rows.resize(std::max(rows.size(), first + column.size()), Strings(rows.empty() ? 0 : rows[0].size()));
    for (std::size_t row = 0; row < rows.size(); ++row)
      rows[row].push_back(row < first ? name : row - first < column.size() ? forClipboard(column[row - first]) : "");
  }
  Strings lines;
  for (const Strings& row : rows)
    lines.push_back(join(row, "\t"));
  return join(lines, "\n");
}

} // namespace

ResultsDialog::ResultsDialog(BridgeModel& bridge, QWidget* parent)
    : QDialog(parent), bridge_(bridge), list_(new QTreeWidget), remark_(plainLabel()),
      goToStep_(pushButton(tr("Go to Step"), "GoToStep", [this] { Q_EMIT stepWanted(numberOf(chosen()->step)); })),
      open_(pushButton(tr("Open File"), "OpenFile", [this] { openFile(this, chosen()->result.path); })),
      copy_(pushButton(tr("Copy"), "CopyValue", [this] { copyValue(); })),
      runCases_(pushButton(tr("Run on Other Cases…"), "RunCases", [this] { askToRunCases(parentWidget(), bridge_); })) {
  setObjectName("ParaViewMCPResults");
  list_->setObjectName("ResultList");
  list_->setAccessibleName(tr("Results"));
  list_->setHeaderLabels({tr("Name"), tr("Value"), tr("State"), tr("Step")});
  list_->setRootIsDecorated(false);
  list_->setIconSize(kResultPicture);
  list_->header()->setStretchLastSection(false);
  list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  list_->header()->setSectionResizeMode(1, QHeaderView::Stretch);
  remark_->setObjectName("Remark");
  remark_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  QPushButton* refreshing = pushButton(tr("Refresh"), "Refresh", [this] { refresh(); });
  refreshing->setToolTip(tr("Compute the outdated results again"));
  runCases_->setToolTip(tr("Make the same results for each run in a folder"));

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  for (QPushButton* button : {goToStep_, open_, copy_, refreshing, runCases_})
    buttons->addButton(button, QDialogButtonBox::ActionRole);
  QVBoxLayout* column = setUpDialog(this, tr("Results"), buttons);
  column->addWidget(list_, 1);
  column->addWidget(remark_);

  connect(list_, &QTreeWidget::currentItemChanged, this, &ResultsDialog::updateButtons);
  connect(list_, &QTreeWidget::itemDoubleClicked, this, [this] { (open_->isEnabled() ? open_ : goToStep_)->click(); });
  connect(&bridge, &BridgeModel::resultsChanged, this, &ResultsDialog::fill);
  connect(&bridge, &QObject::destroyed, this, [this] { delete this; });
  showingFailure(parent, [&] { bridge.checkResults(); });
  fill();
}

void ResultsDialog::fill() {
  const int row = list_->currentIndex().row();
  list_->clear();
  for (const ListedResult& one : bridge_.results()) {
    const NamedResult& result = one.result;
    const std::string value = result.isFile() ? result.path : shortened(valueInWords(result), 300);
    const bool isDoubtful = !doubtsOf(result).empty();
    auto* item = new QTreeWidgetItem(
        list_,
        {toQt(shortened(result.name, 50)),
         toQt(result.isFile() ? withShortPaths(value) : trimmed(value + "\n" + result.place)),
         toQt(stateInWords(one.state) + (isDoubtful ? ", doubtful" : "")), QString("#%1").arg(numberOf(one.step))});
    item->setToolTip(1, plainToolTip(toQt(value)));
    if (!result.thumbnail.empty())
      item->setIcon(1, toPixmap(fromBase64(result.thumbnail), kResultPicture * 2));
    item->setForeground(
        2, theme::color(one.needsAttention() || isDoubtful ? theme::Tone::Amber : theme::Tone::Green, palette()));
  }
  list_->setCurrentItem(list_->topLevelItem(qBound(0, row, qMax(0, list_->topLevelItemCount() - 1))));
  updateButtons();
}

const ListedResult* ResultsDialog::chosen() const {
  const auto row = static_cast<std::size_t>(list_->currentIndex().row());
  return row < bridge_.results().size() ? &bridge_.results()[row] : nullptr;
}

void ResultsDialog::updateButtons() {
  const ListedResult* one = chosen();
  for (QPushButton* button : {goToStep_, copy_, runCases_})
    button->setEnabled(one != nullptr);
  open_->setEnabled(one && one->result.isFile());
  if (!one) {
    remark_->setText(
        tr("No results yet. Numbers that the agent names, and figures and tables that are saved, appear here."));
    return;
  }
  Strings lines = doubtsOf(one->result);
  if (!one->result.place.empty())
    lines.push_back("Measured on " + evidenceInWords(one->result));
  if (const Strings files = dataFilesOf(one->result); !one->why.empty() || !files.empty())
    lines.push_back(one->why.empty() ? "From " + listed(files, 3) : one->result.name + ": " + one->why + ".");
  remark_->setText(toQt(join(lines, "\n")));
}

void ResultsDialog::copyValue() {
  const NamedResult& result = chosen()->result;
  QApplication::clipboard()->setText(toQt(result.isFile() ? result.path : forClipboard(result.value)));
}

void ResultsDialog::refresh() {
  bridge_.submit(kGetResults, {{"refresh", true}}, this, [this](const JsonValue& reply) {
    showingFailure(this, [&] {
      const ResultListing listing = resultOf(reply);
      Strings lines = listing.hints;
      for (const ListedResult& one : listing.results)
        if (one.oldValue)
          lines.push_back(
              fmt::format("{}; it was {}.", inWords(one.result), valueInWords(*one.oldValue, one.result.unit)));
        else if (one.needsAttention())
          lines.push_back(one.result.name + ": " + withShortPaths(one.why) + ".");
      bridge_.checkResults();
      remark_->setText(lines.empty() ? tr("Nothing needed refreshing.") : toQt(headAndTail(join(lines, "\n"), 1000)));
    });
  });
}

} // namespace pvmcp
