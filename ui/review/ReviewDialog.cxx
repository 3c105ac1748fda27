#include "ui/review/ReviewDialog.h"

#include "ui/history/StepHeader.h"
#include "ui/review/Exports.h"
#include "ui/review/StepDialogs.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QDialog>
#include <QPushButton>
#include <QTextBrowser>

namespace pvmcp {
namespace {

QString markupOf(const Summary& summary, const QPalette& palette) {
  const auto colored = [](const QColor& color, const std::string& text) {
    return fmt::format("<span style='color:{}'>{}</span>", color.name().toStdString(), escapeMarkup(text));
  };
  const QColor faint = theme::faint(palette);
  std::string markup = fmt::format("<h3>{}</h3>{}", escapeMarkup(summary.name), colored(faint, summary.facts));
  std::vector<Summary::Section> sections{{"Requests and their results"}};
  for (const Summary::Request& request : summary.requests) {
    Summary::Item& item = sections[0].items.emplace_back(request.item);
    item.text += request.tally.empty() ? "" : " (" + request.tally + ")";
    for (const Summary::Result& one : request.results)
      sections[0].items.push_back(
          {fmt::format("→ {} ({})", shortened(inWords(one.listed.result), 200), stateInWords(one.listed.state)),
           one.listed.step, one.listed.needsAttention()});
  }
  if (!summary.problems.empty())
    sections.insert(sections.begin(), {"Needs a look", summary.problems});
  append(sections, summary.sections);
  for (const auto& [title, items] : sections) {
    markup += fmt::format("<h4>{}</h4>{}", escapeMarkup(title), items.empty() ? colored(faint, "None.") : "");
    for (const Summary::Item& item : items)
      markup += fmt::format("<p style='margin:2px 0'>{}{}{}</p>",
                            item.needsAttention ? colored(theme::color(theme::Tone::Amber, palette), "⚠ ") : "",
                            item.step == StepId::None
                                ? ""
                                : fmt::format("<a href='#{0}' style='color:{1}'>#{0}</a> ", item.step,
                                              theme::color(theme::Tone::Blue, palette).name().toStdString()),
                            escapeMarkup(item.text));
  }
  return toQt(markup);
}

/// The final picture, or the pictures before and after one step.
class Slides : public QWidget {
public:
  Slides(History& history, Summary summary) : history_(history), summary_(std::move(summary)) {
    caption_->setObjectName("Caption");
    caption_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(previous_);
    buttons->addWidget(next_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addLayout(buttons);
    for (QWidget* widget : std::initializer_list<QWidget*>{caption_, beforeLabel_, before_, afterLabel_, after_})
      column->addWidget(widget);
    column->addStretch(1);
    showStep(kTheEnd);
  }

  void showStep(StepId id) {
    const std::optional<Step> step = history_.find(shown_ = id);
    const StepHeader header = step ? headerOf(*step) : StepHeader();
    caption_->setText(step ? QString("#%1 %2\n%3").arg(QString::number(numberOf(id)), header.title, header.gist)
                      : id == kTheEnd ? QObject::tr("The final picture")
                                      : QObject::tr("That step has been deleted."));
    const auto [before, after] =
        step ? picturesAround(history_, *step)
             : std::pair(std::string(), history_.picture(id == kTheEnd ? summary_.picture : Hash::None));
    before_->setImage(before);
    after_->setImage(after);
    for (QWidget* widget : std::initializer_list<QWidget*>{beforeLabel_, before_, afterLabel_})
      widget->setHidden(!step);
    previous_->setEnabled(!summary_.edits.empty() && summary_.edits.front() < id);
    next_->setEnabled(id != kTheEnd);
  }

private:
  static constexpr StepId kTheEnd{std::numeric_limits<std::int64_t>::max()};

  void turn(Direction direction) {
    const std::vector<StepId>& edits = summary_.edits;
    const auto to = direction == Direction::Forward ? std::upper_bound(edits.begin(), edits.end(), shown_)
                                                    : std::lower_bound(edits.begin(), edits.end(), shown_) - 1;
    showingFailure(this, [&] { showStep(to == edits.end() ? kTheEnd : *to); });
  }

  History& history_;
  Summary summary_;
  StepId shown_ = kTheEnd;
  QLabel* caption_ = plainLabel();
  QLabel* beforeLabel_ = plainLabel(QObject::tr("Before"));
  QLabel* afterLabel_ = plainLabel(QObject::tr("After"));
  PictureLabel* before_ = new PictureLabel("");
  PictureLabel* after_ = new PictureLabel("");
  QPushButton* previous_ = pushButton(QObject::tr("← &Earlier Step"), "Earlier", [this] { turn(Direction::Backward); });
  QPushButton* next_ = pushButton(QObject::tr("&Later Step →"), "Later", [this] { turn(Direction::Forward); });
};

void openReview(QWidget* parent, BridgeModel& bridge, const ExportRequest& request) {
  const Summary summary = summaryOf(bridge.history(), withLiveScene(bridge, request));
  auto* slides = new Slides(bridge.history(), summary);
  auto* text = new QTextBrowser;
  text->setObjectName("Summary");
  text->setAccessibleName(QObject::tr("Summary"));
  text->setOpenLinks(false);
  text->setHtml(markupOf(summary, parent->palette()));
  QObject::connect(text, &QTextBrowser::anchorClicked, slides, [slides](const QUrl& link) {
    showingFailure(slides, [&] { slides->showStep(StepId{link.fragment().toLongLong()}); });
  });

  auto* dialog = new QDialog(parent);
  dialog->setObjectName("ParaViewMCPReview");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  buttons->addButton(pushButton(QObject::tr("Export as a Report…"), "ExportReport",
                                [=, &bridge] { askToExport(parent, bridge, request); }),
                     QDialogButtonBox::ActionRole);
  auto* row = new QHBoxLayout;
  row->addWidget(text, 3);
  row->addWidget(slides, 2);
  setUpDialog(dialog, QObject::tr("Review"), buttons)->addLayout(row);
  QObject::connect(&bridge, &QObject::destroyed, dialog, [dialog] { delete dialog; });
  dialog->resize(980, 720);
  dialog->show();
}

} // namespace

void showReview(QWidget* parent, BridgeModel& bridge, RecordingId recording) {
  showingFailure(parent, [&] { openReview(parent, bridge, {"html", recording}); });
}

} // namespace pvmcp
