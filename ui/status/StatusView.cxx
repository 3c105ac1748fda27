#include "ui/status/StatusView.h"

#include "ui/status/ApprovalBanner.h"
#include "ui/status/OfferBanner.h"
#include "ui/status/StoppedBanner.h"
#include "ui/status/WelcomeBanner.h"
#include "ui/widgets/DuringSteps.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QProgressBar>
#include <QPushButton>

namespace pvmcp {

QIcon statusLight(const BridgeModel& bridge, const QPalette& palette) {
  using theme::Symbol;
  using theme::Tone;
  constexpr std::array<Tone, 4> tones{Tone::Blue, Tone::Green, Tone::Amber, Tone::Red};
  constexpr std::array<Symbol, 5> symbols{Symbol::Dot, Symbol::Hand, Symbol::Eye, Symbol::Pause, Symbol::Hand};
  const BridgeModel::State state = bridge.status().state;
  const AgentPolicy policy = bridge.controller().settings().agents;
  if (state == BridgeModel::State::Stopped)
    return theme::icon(Symbol::Dot, theme::faint(palette));
  const Tone tone = tones.at(static_cast<std::size_t>(state) - 1);
  return theme::icon(symbols.at(static_cast<std::size_t>(policy)),
                     theme::color(policy == AgentPolicy::Paused && tone != Tone::Red ? Tone::Amber : tone, palette));
}

StatusView::StatusView(BridgeModel& bridge, StepActions& actions, QWidget* parent)
    : QWidget(parent), bridge_(bridge), light_(new QLabel), text_(plainLabel()),
      stopStep_(new QPushButton(tr("Stop Step"))), mode_(new QComboBox), progress_(new QProgressBar),
      problem_(new TextBlock(tr("Problem"), TextBlock::Style::Prose)) {
  text_->setObjectName("Status");
  text_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  stopStep_->setObjectName("ParaViewMCPStopStep");
  connect(stopStep_, &QPushButton::pressed, &bridge, &BridgeModel::stopStep);
  allow(DuringSteps::Everything, stopStep_);
  progress_->setAccessibleName(tr("Progress"));
  progress_->setTextVisible(false);
  progress_->setFixedHeight(4);
  for (QWidget* widget : std::initializer_list<QWidget*>{progress_, stopStep_}) { // Nothing slides under the pointer.
    QSizePolicy steady = widget->sizePolicy();
    steady.setRetainSizeWhenHidden(true);
    widget->setSizePolicy(steady);
  }
  auto* problemBanner = new Banner("ProblemBanner", theme::Tone::Amber);
  problemBanner->add(problem_);

  auto* row = new QHBoxLayout;
  row->addWidget(light_);
  row->addWidget(text_, 1);
  row->addWidget(stopStep_);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(3);
  column->addLayout(row);
  column->addWidget(progress_);
  column->addLayout(makeModeRow());
  column->addWidget(problemBanner);
  column->addWidget(new ApprovalBanner(bridge));
  column->addWidget(new StoppedBanner(bridge, actions));
  column->addWidget(new OfferBanner(bridge, actions));
  column->addWidget(new WelcomeBanner(bridge));
  connect(&bridge, &BridgeModel::statusChanged, this, &StatusView::refresh);
  refresh();
}

QLayout* StatusView::makeModeRow() {
  mode_->setObjectName("Agents");
  for (const auto& [policy, text] : {std::pair(AgentPolicy::Allow, tr("run steps")),
                                     {AgentPolicy::ApproveEffects, tr("ask before outside effects")},
                                     {AgentPolicy::Approve, tr("run what I approve")},
                                     {AgentPolicy::ReadOnly, tr("only look")},
                                     {AgentPolicy::Paused, tr("do nothing (paused)")}})
    mode_->addItem(text, numberOf(policy));
  mode_->setToolTip(tr("Outside effects are files written or deleted, programs run, and hosts contacted."));
  mode_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  mode_->setCurrentIndex(mode_->findData(numberOf(bridge_.controller().settings().agents)));
  allow(DuringSteps::Everything, mode_);
  connect(mode_, qOverload<int>(&QComboBox::currentIndexChanged), this, [this] {
    bridge_.changeSettings([&](Settings& s) { s.agents = static_cast<AgentPolicy>(mode_->currentData().toInt()); });
  });
  auto* label = new QLabel(tr("Agents &may:"));
  label->setBuddy(mode_);
  auto* row = new QHBoxLayout;
  row->addWidget(label);
  row->addWidget(mode_, 1);
  return row;
}

void StatusView::refresh() {
  const BridgeModel::Status status = bridge_.status();
  const bool isRunning = status.state == BridgeModel::State::Running;
  const QPixmap light = statusLight(bridge_, palette()).pixmap(16, 16);
  if (light.toImage() != light_->pixmap(Qt::ReturnByValue).toImage()) // Setting it lays out and repaints the window.
    light_->setPixmap(light);
  text_->setText(status.text);
  stopStep_->setVisible(isRunning);
  progress_->setVisible(isRunning);
  progress_->setMaximum(status.percent < 0 ? 0 : 100);
  progress_->setValue(status.percent);
  if (const int index = mode_->findData(numberOf(bridge_.controller().settings().agents));
      index != mode_->currentIndex()) {
    const QSignalBlocker quiet(mode_);
    mode_->setCurrentIndex(index);
  }

  const QString problem = toQt(bridge_.controller().problem());
  if (problem != problem_->toPlainText())
    problem_->setPlainText(problem);
  problem_->parentWidget()->setVisible(!problem.isEmpty());
  if (isRunning && !bridge_.controller().queue().isRunning())
    repaint();
}

} // namespace pvmcp
