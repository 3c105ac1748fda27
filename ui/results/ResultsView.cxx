
#include "bridge/wire/Protocol.h"
#include "history/export/Markup.h"
#include "history/results/Answer.h"
#include "history/results/NamedResult.h"
#include "ui/BridgeModel.h"
#include "ui/Panel.h"
#include "ui/review/Dialogs.h"
#include "ui/widgets/Widgets.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QEvent>
#include <QFrame>
#include <QGridLayout>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>
#include <QWidget>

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

/// A label for what `html` makes, in the colors of the palette.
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

/// A figure's thumbnail or a table, as HTML. "" for any other result.
std::string previewMarkup(const ListedResult& listed) {
  const NamedResult& result = listed.result;
  return result.isFigure() ? html::image(fromBase64(result.thumbnail), result.name, R"(width="280")")
                           : html::table(rowsOf(result));
}

/// One result, with where and when it was measured and its doubts. It opens to show its evidence.
class ResultRow : public QFrame {
public:
  ResultRow(BridgeModel& bridge, ListedResult listed)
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

  QToolButton* opener() const { return opener_; }

private:
  QWidget* makeEvidence() {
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

  QLayout* makeButtons() {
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

  BridgeModel& bridge_;
  const ListedResult listed_;
  QToolButton* opener_;
  QWidget* evidence_ = nullptr;
};

constexpr std::size_t kMostRows = 200; // The report has all.

/// Each request's answer and results, newest first. Its window title is the text for its tab.
class ResultsView : public QWidget {
public:
  /// Dialogs open over `dialogParent`.
  ResultsView(BridgeModel& bridge, QWidget* dialogParent)
      : bridge_(bridge), scroller_(new QScrollArea), remark_(plainLabel()) {
    setObjectName("Results");
    allow(DuringSteps::Scrolling, this);
    scroller_->setWidgetResizable(true);
    scroller_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller_->setBackgroundRole(QPalette::Base);
    remark_->setObjectName("Remark");
    remark_->hide();
    auto* buttons = new QGridLayout;
    const auto add = [&](const QString& text, const char* name, const QString& tip,
                         const std::function<void()>& action) {
      QToolButton* button = linkButton(text, name, action);
      button->setToolTip(tip);
      button->setAutoRaise(false);
      button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
      buttons->addWidget(button, buttons->count() / 2, buttons->count() % 2);
      return button;
    };
    add(tr("Refresh"), "Refresh", tr("Compute the outdated results again"), [this] { refresh(false); });
    add(tr("Run on Other Cases…"), "RunCases", tr("Make the same results for each run in a folder"),
        [=, &bridge] { askToRunCases(dialogParent, bridge); });
    attachMenu(add(tr("Keep a Value"), "KeepValue", tr("Make a result of a value of the active filter"), [] {}),
               [this](QMenu& menu) { fillValueMenu(menu); });
    add(tr("Export a Report…"), "Report", tr("One web page with the answers, their evidence and every step"),
        [=, &bridge] {
          askToExport(dialogParent, bridge, {"html", bridge.timeline().recording()});
        });
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 4, 0, 0);
    layout->addWidget(scroller_, 1);
    layout->addWidget(remark_);
    layout->addLayout(buttons);
    connect(&bridge, &BridgeModel::resultsChanged, this, &ResultsView::fill);
  }

protected:
  bool event(QEvent* event) override {
    if ((event->type() == QEvent::Show && isStale_) || event->type() == QEvent::PaletteChange)
      fill();
    return QWidget::event(event);
  }

private:
  void fill() {
    std::size_t count = 0;
    bool hasWarning = false;
    for (const auto& [key, request] : bridge_.results())
      for (const ListedResult& one : request.results) {
        ++count;
        hasWarning = hasWarning || !warningAbout(one).empty();
      }
    setWindowTitle(count == 0 ? tr("Results") : tr("Results (%1)").arg(count) + (hasWarning ? " ⚠" : ""));
    isStale_ = !isVisible();
    if (isStale_)
      return;
    auto* content = new QWidget;
    content->setObjectName("ResultList");
    auto* column = new QVBoxLayout(content);
    std::size_t room = kMostRows;
    for (auto request = bridge_.results().rbegin(); request != bridge_.results().rend() && room > 0; ++request)
      addRequest(*column, request->second, room);
    if (count > kMostRows)
      column->addWidget(plainLabel(tr("The report has %1 more.").arg(count - kMostRows)));
    if (bridge_.results().empty())
      column->addWidget(plainLabel(tr("No results yet. Named numbers, and saved figures and tables, appear here.")));
    column->addStretch();
    const int place = scroller_->verticalScrollBar()->value();
    if (QWidget* old = scroller_->takeWidget())
      old->deleteLater(); // A dialog or a click of one of its rows may still be at work.
    scroller_->setWidget(content);
    scroller_->verticalScrollBar()->setValue(place);
  }

  void addRequest(QVBoxLayout& column, const RequestResults& request, std::size_t& room) {
    QLabel* heading =
        markupLabel(html::text("h4", "", request.request) + html::answerTo(request, previewMarkup), palette());
    heading->setObjectName("Answer");
    column.addWidget(heading);
    for (auto one = request.results.begin(); one != request.results.end() && room > 0; ++one, --room) {
      auto* row = new ResultRow(bridge_, *one);
      column.addWidget(row);
      const std::pair key(one->request, one->result.identity());
      row->opener()->setChecked(opened_.count(key) != 0);
      connect(row->opener(), &QToolButton::toggled, this, [this, key](bool isOpen) {
        if (!isOpen)
          bridge_.controller().showInView(nullptr);
        isOpen ? void(opened_.insert(key)) : void(opened_.erase(key));
      });
      connect(heading, &QLabel::linkActivated, row,
              [this, row, own = toQt("#" + html::anchorOf(*one))](const QString& link) {
                if (link == own) {
                  row->opener()->setChecked(true);
                  scroller_->verticalScrollBar()->setValue(row->y());
                }
              });
    }
    column.addSpacing(fontMetrics().height());
  }

  void refresh(bool runsImportedCode) {
    const JsonValue params{{"refresh", true}, {"run_code", runsImportedCode}};
    bridge_.run(kGetResults, params, this, [this](const ResultListing& listing) {
      if (!listing.importedCode.empty())
        return askToRunCode(this, listing.importedCode, tr("Run and Refresh"), [this] { refresh(true); });
      Strings lines = listing.hints;
      for (const ListedResult& one : listing.results)
        if (one.oldValue && !one.result.isFile())
          lines.push_back(
              fmt::format("{}; it was {}.", inWords(one.result), valueInWords(*one.oldValue, one.result.unit)));
        else if (one.needsAttention())
          lines.push_back(one.result.name + ": " + withShortPaths(one.why) + ".");
      if (lines.empty())
        lines.emplace_back(listing.step == StepId::None ? "Nothing needed refreshing." : "The files are renewed.");
      remark_->setText(toQt(headAndTail(join(lines, "\n"), 600)));
      remark_->show();
    });
  }

  void fillValueMenu(QMenu& menu) {
    Inspector& inspector = bridge_.controller().inspector();
    constexpr std::size_t kRoom = 1U << 20U;
    const JsonValue pipeline = inspector.inspect("", kRoom);
    const std::string source = textOf(member(pipeline, "active"), "source");
    for (const JsonValue& entry : member(pipeline, "sources"))
      for (const JsonValue& output : textOf(entry, "name") == source ? member(entry, "outputs") : JsonValue())
        for (const auto& [association, arrays] : member(output, "arrays").items())
          for (const auto& [array, description] : arrays.items()) {
            if (member(output, association) != 1 || startsWith(array, "vtk"))
              continue;
            const std::string name = array + " of " + source;
            const std::string code = fmt::format("post.result({}, post.values({}, {}, association='{}')[0])",
                                                 dump(name), dump(source), dump(array), association);
            menu.addAction(menuText(name), this, [this, name, code] {
              bridge_.run("execute_python", {{"code", code}, {"title", "Kept " + name}}, this, requireSuccess);
            });
          }
    if (menu.isEmpty())
      menu.addAction(tr("Select a filter with one row, such as Integrate Variables or Probe Location"))
          ->setEnabled(false);
  }

  BridgeModel& bridge_;
  QScrollArea* scroller_;
  QLabel* remark_;
  std::set<std::pair<RequestKey, std::string>> opened_; ///< The results whose evidence is shown.
  bool isStale_ = true;
};

} // namespace

QWidget* makeResultsView(BridgeModel& bridge, QWidget* dialogParent) {
  return new ResultsView(bridge, dialogParent);
}

} // namespace pvmcp
