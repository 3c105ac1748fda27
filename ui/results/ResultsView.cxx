#include "ui/results/ResultsView.h"

#include "bridge/wire/Protocol.h"
#include "history/export/Markup.h"
#include "history/results/Answer.h"
#include "ui/results/CasesDialog.h"
#include "ui/results/ResultRow.h"
#include "ui/review/Exports.h"
#include "ui/widgets/DuringSteps.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QEvent>
#include <QMenu>
#include <QScrollArea>
#include <QScrollBar>

namespace pvmcp {
namespace {

constexpr std::size_t kMostRows = 200; // The report has all.

} // namespace

ResultsView::ResultsView(BridgeModel& bridge, QWidget* dialogParent)
    : bridge_(bridge), scroller_(new QScrollArea), remark_(plainLabel()) {
  setObjectName("Results");
  allow(DuringSteps::Scrolling, this);
  scroller_->setWidgetResizable(true);
  scroller_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  scroller_->setBackgroundRole(QPalette::Base);
  remark_->setObjectName("Remark");
  remark_->hide();
  auto* buttons = new QGridLayout;
  const auto add = [&](const QString& text, const char* name, const QString& tip, const std::function<void()>& action) {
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

bool ResultsView::event(QEvent* event) {
  if ((event->type() == QEvent::Show && isStale_) || event->type() == QEvent::PaletteChange)
    fill();
  return QWidget::event(event);
}

void ResultsView::fill() {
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

void ResultsView::addRequest(QVBoxLayout& column, const RequestResults& request, std::size_t& room) {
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

void ResultsView::refresh(bool runsImportedCode) {
  bridge_.submit(
      kGetResults, {{"refresh", true}, {"run_code", runsImportedCode}}, this, [this](const JsonValue& reply) {
        showingFailure(this, [&] {
          const ResultListing listing = resultOf(reply);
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
      });
}

void ResultsView::fillValueMenu(QMenu& menu) {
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
          const std::string code = fmt::format("post.result({}, post.values({}, {}, association='{}')[0])", dump(name),
                                               dump(source), dump(array), association);
          menu.addAction(menuText(name), this, [this, name, code] {
            bridge_.submit("execute_python", {{"code", code}, {"title", "Kept " + name}}, this,
                           [this](const JsonValue& reply) {
                             showingFailure(this, [&] {
                               if (const StepResult step = resultOf(reply); !step.ok)
                                 throw std::runtime_error(step.error);
                             });
                           });
          });
        }
  if (menu.isEmpty())
    menu.addAction(tr("Select a filter with one row, such as Integrate Variables or Probe Location"))
        ->setEnabled(false);
}

} // namespace pvmcp
