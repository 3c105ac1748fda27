#include "ui/status/StatusButton.h"

#include "ui/history/HistoryView.h"
#include "ui/history/StepActions.h"
#include "ui/status/StatusView.h"
#include "ui/widgets/DuringSteps.h"
#include "ui/widgets/Widgets.h"

#include <QScreen>
#include <QToolTip>
#include <QVBoxLayout>

namespace pvmcp {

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
