#include "ui/results/ResultRow.h"

#include "history/export/Markup.h"
#include "history/results/Tables.h"
#include "ui/widgets/DuringSteps.h"
#include "ui/widgets/Widgets.h"

#include <QApplication>
#include <QClipboard>
#include <QGridLayout>
#include <QPushButton>

namespace pvmcp {
namespace {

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

QLabel* markupLabel(const std::string& markup, const QPalette& palette) {
  const QString style = QString("<style>.faint{color:%1} .doubt{color:%2; font-weight:600} a{color:%3} "
                                "th{text-align:left} th,td{padding-right:8px}</style>")
                            .arg(theme::faint(palette).name(), theme::color(theme::Tone::Amber, palette).name(),
                                 theme::color(theme::Tone::Blue, palette).name());
  QLabel* label = plainLabel();
  label->setTextFormat(Qt::RichText);
  label->setText(style + toQt(markup));
  label->setTextInteractionFlags(Qt::TextBrowserInteraction);
  label->setMinimumWidth(1); // A long word or a wide table must not widen the dock.
  return label;
}

std::string previewMarkup(const ListedResult& listed) {
  const NamedResult& result = listed.result;
  return result.isFigure() ? html::image(fromBase64(result.thumbnail), result.name, R"(width="280")")
                           : html::table(rowsOf(result));
}

ResultRow::ResultRow(BridgeModel& bridge, ListedResult listed)
    : bridge_(bridge), listed_(std::move(listed)),
      opener_(iconButton(theme::Symbol::Folded, tr("Show the evidence"), "Evidence")) {
  const NamedResult& result = listed_.result;
  setObjectName(toQt(result.name));
  opener_->setCheckable(true);
  allow(DuringSteps::Everything, opener_);
  const std::string value = result.isFile() ? "" : " = " + html::text("b", "", shortened(valueInWords(result), 300));
  const bool isPlain = !listed_.needsAttention() && doubtsOf(result).empty();
  const std::string state = isPlain ? html::text("span", "faint", " · current") : "";
  QLabel* text = markupLabel(
      html::tag("div", "", escapeMarkup(result.name) + value + state) + html::linesUnder(listed_), palette());
  text->setObjectName("ResultText");
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(0, 0, 0, 0);
  grid->setSpacing(2);
  grid->addWidget(opener_, 0, 0, Qt::AlignTop);
  grid->addWidget(text, 0, 1);
  connect(opener_, &QToolButton::toggled, this, [this, grid](bool isOpen) {
    opener_->setIcon(theme::icon(isOpen ? theme::Symbol::Unfolded : theme::Symbol::Folded));
    delete std::exchange(evidence_, nullptr);
    if (isOpen)
      showingFailure(this, [&] { grid->addWidget(evidence_ = makeEvidence(), 1, 1); });
  });
}

QWidget* ResultRow::makeEvidence() {
  const NamedResult& result = listed_.result;
  bridge_.controller().recordIdleChanges();
  const std::optional<Sketch> sketch = sketchOf(bridge_.history(), result);
  auto* evidence = new QWidget;
  auto* column = new QVBoxLayout(evidence);
  column->setContentsMargins(0, 0, 0, 6);
  column->addLayout(makeButtons());
  for (const std::string& picture : sketch ? picturesOf(*sketch) : Strings())
    column->addWidget(new PictureLabel(picture));
  QLabel* facts = markupLabel(previewMarkup(listed_) + html::factsAbout(result), palette());
  facts->setObjectName("Facts");
  column->addWidget(facts);
  if (!result.code.empty()) {
    auto* code = new TextBlock(tr("Code"), TextBlock::Style::Python);
    code->setPlainText(toQt(result.code));
    column->addWidget(code);
  }
  return evidence;
}

QLayout* ResultRow::makeButtons() {
  const NamedResult& result = listed_.result;
  auto* row = new QHBoxLayout;
  const auto add = [&](const QString& text, const char* name, const std::function<void()>& action) {
    QToolButton* button = linkButton(text, name, [this, action] { showingFailure(this, action); });
    row->addWidget(button);
    return button;
  };
  if (result.sketch != Hash::None) {
    QToolButton* show = add(tr("Show in View"), "ShowInView", [] {});
    show->setCheckable(true);
    connect(show, &QToolButton::clicked, this, [this](bool isOn) {
      showingFailure(this, [&] { bridge_.controller().showInView(isOn ? &listed_.result : nullptr); });
    });
    connect(&bridge_, &BridgeModel::statusChanged, show,
            [this, show] { show->setChecked(bridge_.controller().sketchInView() == listed_.result.sketch); });
  }
  if (result.isFile())
    add(tr("Open File"), "OpenFile", [this] { openFile(this, listed_.result.path); });
  add(tr("Copy"), "CopyValue", [&result] {
    QApplication::clipboard()->setText(toQt(result.isFile() ? result.path : forClipboard(result.value)));
  });
  add(tr("Step #%1").arg(numberOf(listed_.step)), "GoToStep",
      [this] { Q_EMIT bridge_.stepWanted(numberOf(listed_.step)); });
  row->addStretch();
  return row;
}

} // namespace pvmcp
