#include "ui/status/Status.h"

#include "ui/BridgeModel.h"
#include "ui/history/HistoryView.h"
#include "ui/history/StepActions.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QProgressBar>
#include <QPushButton>
#include <QScreen>
#include <QToolTip>
#include <QVBoxLayout>
#include <QWidget>

namespace pvmcp {
namespace {

/// Its color tells the state, and its shape what agents may do.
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

class StatusView : public QWidget {
public:
  StatusView(BridgeModel& bridge, StepActions& actions, QWidget* parent = nullptr)
      : QWidget(parent), bridge_(bridge), light_(new QLabel), text_(plainLabel()),
        stopStep_(new QPushButton(tr("Stop Step"))), mode_(new QComboBox), progress_(new QProgressBar) {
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
    addBanners(*column, bridge, actions);
    connect(&bridge, &BridgeModel::statusChanged, this, &StatusView::refresh);
    refresh();
  }

private:
  QLayout* makeModeRow() {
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

  void refresh() {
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
    if (isRunning && !bridge_.controller().queue().isRunning())
      repaint();
  }

  BridgeModel& bridge_;
  QLabel* light_;
  QLabel* text_;
  QPushButton* stopStep_;
  QComboBox* mode_;
  QProgressBar* progress_;
};

} // namespace

QWidget* makeStatusView(BridgeModel& bridge, StepActions& actions) {
  return new StatusView(bridge, actions);
}

QToolButton* makeStopButton(BridgeModel& bridge) {
  QToolButton* button =
      iconButton(theme::Symbol::Stopped, QObject::tr("Stop the agent's step (Esc)"), "ParaViewMCPStop");
  allow(DuringSteps::Everything, button);
  // Never disabled: a step that has just begun has had no chance to say so.
  QObject::connect(button, &QToolButton::pressed, &bridge, [&bridge, button] {
    if (!bridge.stopStep())
      QToolTip::showText(button->mapToGlobal(button->rect().bottomLeft()), QObject::tr("No step is running now."));
  });
  return button;
}

StatusButton::StatusButton(BridgeModel& bridge, QWidget* parent) : QToolButton(parent), bridge_(bridge) {
  setObjectName("ParaViewMCPButton");
  allow(DuringSteps::Everything, this); // A step may be waiting for an answer in the popup.
  setAccessibleName(tr("ParaView MCP status and history"));
  setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  setAutoRaise(true);
  const auto refresh = [this] {
    const BridgeModel::Status status = bridge_.status();
    const bool needsAnalyst = bridge_.controller().queue().nextApproval() || !bridge_.controller().problem().empty();
    const QIcon light = needsAnalyst ? theme::icon(theme::Symbol::Warning, theme::color(theme::Tone::Amber, palette()))
                                     : statusLight(bridge_, palette());
    if (light.pixmap(16).toImage() != icon().pixmap(16).toImage()) // Setting it lays out and repaints the window.
      setIcon(light);
    const std::array<QString, 5> modes{tr("MCP"), tr("MCP: approving"), tr("MCP: read-only"), tr("MCP: paused"),
                                       tr("MCP: approving effects")};
    setText(status.isStopping ? tr("MCP: stopping…")
                              : modes.at(static_cast<std::size_t>(bridge_.controller().settings().agents)));
    setToolTip(plainToolTip(status.text));
  };
  connect(&bridge, &BridgeModel::statusChanged, this, refresh);
  connect(this, &QToolButton::clicked, this, &StatusButton::showPopup);
  refresh();
}

void StatusButton::showPopup() {
  if (!popup_) {
    auto* frame = new QFrame(this, Qt::Popup);
    frame->setObjectName("ParaViewMCPPopup");
    frame->setFrameShape(QFrame::StyledPanel);
    frame->resize(460, 560);
    auto* actions = new StepActions(bridge_, window()); // Its dialogs outlive the popup, which closes for them.
    actions->setParent(this);
    auto* layout = new QVBoxLayout(frame);
    layout->addWidget(new StatusView(bridge_, *actions));
    layout->addWidget(new HistoryView(bridge_, *actions), 1);
    popup_ = frame;
  }
  const QRect room = screen()->availableGeometry();
  const QPoint corner = mapToGlobal(rect().bottomLeft());
  popup_->move(qMax(room.left(), qMin(corner.x(), room.right() - popup_->width())),
               qMax(room.top(), qMin(corner.y(), room.bottom() - popup_->height())));
  popup_->show();
}

} // namespace pvmcp
