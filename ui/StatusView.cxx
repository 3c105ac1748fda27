#include "ui/StatusView.h"

#include "ui/history/StepActions.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QPainter>
#include <QProgressBar>
#include <QPushButton>

namespace pvmcp {
namespace {

QPushButton* makeButton(const QString& text, const char* name, const std::function<void()>& action) {
  auto* button = new QPushButton(text);
  button->setObjectName(name);
  QObject::connect(button, &QPushButton::clicked, button, action);
  return button;
}

class Banner : public QWidget {
protected:
  void paintEvent(QPaintEvent*) override {
    const QColor amber = theme::color(theme::Tone::Amber, palette());
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(amber);
    painter.setBrush(theme::mixed(palette().color(QPalette::Window), amber, 0.16));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
  }
};

/// A framed notice, with its buttons below.
QWidget* makeBanner(const char* name, const QList<QWidget*>& content, const QList<QPushButton*>& buttons) {
  auto* banner = new Banner;
  banner->setObjectName(name);
  auto* column = new QVBoxLayout(banner);
  column->setContentsMargins(6, 6, 6, 6);
  for (QWidget* widget : content)
    column->addWidget(widget);
  if (buttons.isEmpty())
    return banner;
  auto* row = new QHBoxLayout;
  row->addStretch();
  for (QPushButton* button : buttons)
    row->addWidget(button);
  column->addLayout(row);
  return banner;
}

} // namespace

QIcon statusLight(BridgeModel::State state, const QPalette& palette) {
  constexpr std::array<theme::Tone, 4> tones{theme::Tone::Blue, theme::Tone::Green, theme::Tone::Amber,
                                             theme::Tone::Red};
  return theme::icon(theme::Symbol::Dot, state == BridgeModel::State::Stopped
                                             ? theme::faint(palette)
                                             : theme::color(tones.at(static_cast<std::size_t>(state) - 1), palette));
}

StatusView::StatusView(BridgeModel& bridge, StepActions& actions, QWidget* parent)
    : QWidget(parent), bridge_(bridge), light_(new QLabel), text_(plainLabel()), progress_(new QProgressBar),
      problem_(new TextBlock(tr("Problem"), TextBlock::Style::Prose)), approvalText_(plainLabel()),
      approvalCode_(new TextBlock(tr("Code to approve"), TextBlock::Style::Python)) {
  text_->setObjectName("Status");
  text_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  startStop_ = makeButton({}, "StartStop", [this] {
    bridge_.controller().socket() ? bridge_.controller().stop() : bridge_.controller().start();
  });
  stopStep_ = makeButton(tr("Stop Step"), kStopButtonName, [this] { bridge_.controller().activity().requestStop(); });
  progress_->setAccessibleName(tr("Progress"));
  progress_->setTextVisible(false);
  progress_->setFixedHeight(4);
  QSizePolicy steady = progress_->sizePolicy();
  steady.setRetainSizeWhenHidden(true);
  progress_->setSizePolicy(steady);

  auto* row = new QHBoxLayout;
  row->addWidget(light_);
  row->addWidget(text_, 1);
  row->addWidget(startStop_);
  row->addWidget(stopStep_);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(3);
  column->addLayout(row);
  column->addWidget(progress_);
  column->addWidget(makeBanner("ProblemBanner", {problem_}, {}));
  column->addWidget(approval_ = makeApproval());
  if (const std::optional<Step> step = bridge.history().find(bridge.controller().recoverable()))
    column->addWidget(makeRecovery(*step, actions));
  connect(&bridge, &BridgeModel::statusChanged, this, &StatusView::refresh);
  refresh();
}

QWidget* StatusView::makeApproval() {
  const auto decide = [this](bool approved) {
    return [this, approved] { bridge_.controller().queue().decide(ticket_, approved); };
  };
  return makeBanner(
      "Approval", {approvalText_, approvalCode_},
      {makeButton(tr("Decline"), "Decline", decide(false)), makeButton(tr("Run"), "Approve", decide(true))});
}

QWidget* StatusView::makeRecovery(const Step& step, StepActions& actions) {
  const bool crashed = step.status == StepStatus::Crashed;
  QLabel* text = plainLabel(
      (crashed ? tr("ParaView crashed during step #%1, “%2”. Bring back the scene as it was before that step?")
               : tr("ParaView ended unexpectedly after step #%1, “%2”. Bring back that scene?"))
          .arg(QString::number(numberOf(step.id)), toQt(shortened(step.heading(), 60))));
  text->setObjectName("RecoveryText");
  text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  const auto dismiss = [text] { text->parentWidget()->hide(); };
  const JsonValue params{{"entry_id", step.id}, {"when", crashed || step.after == Hash::None ? "before" : "after"}};
  return makeBanner(
      "Recovery", {text},
      {makeButton(tr("Not Now"), "Dismiss", dismiss), makeButton(tr("Bring Back"), "Recover", [=, &actions] {
         dismiss();
         actions.move("restore_snapshot", params);
       })});
}

void StatusView::refresh() {
  const BridgeModel::Status status = bridge_.status();
  const bool isRunning = status.state == BridgeModel::State::Running;
  light_->setPixmap(statusLight(status.state, palette()).pixmap(16, 16));
  text_->setText(status.text);
  startStop_->setText(bridge_.controller().socket() ? tr("Stop") : tr("Start"));
  startStop_->setVisible(!isRunning);
  stopStep_->setVisible(isRunning);
  progress_->setVisible(isRunning);
  progress_->setMaximum(status.percent < 0 ? 0 : 100);
  progress_->setValue(status.percent);

  const QString problem = toQt(bridge_.controller().problem());
  if (problem != problem_->toPlainText())
    problem_->setPlainText(problem);
  problem_->parentWidget()->setVisible(!problem.isEmpty());

  const std::optional<CommandQueue::Approval> waiting = bridge_.controller().queue().nextApproval();
  approval_->setVisible(waiting.has_value());
  if (waiting && std::exchange(ticket_, waiting->ticket) != waiting->ticket) {
    approvalText_->setText(tr("%1 asks to run this:").arg(toQt(waiting->request.caller.name)));
    approvalCode_->setPlainText(toQt(bridge_.controller().describe(waiting->request)));
    approvalCode_->updateGeometry();
  }
  if (isRunning && !bridge_.controller().queue().isRunning())
    repaint();
}

} // namespace pvmcp
