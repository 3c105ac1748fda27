#include "ui/StatusButton.h"

#include "ui/StatusView.h"
#include "ui/history/HistoryView.h"
#include "ui/history/StepActions.h"
#include "ui/widgets/Widgets.h"

#include <QScreen>
#include <QVBoxLayout>

namespace pvmcp {

StatusButton::StatusButton(BridgeModel& bridge, QWidget* parent) : QToolButton(parent), bridge_(bridge) {
  setObjectName("ParaViewMCPButton");
  setText(tr("MCP"));
  setAccessibleName(tr("ParaView MCP status and history"));
  setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  setAutoRaise(true);
  const auto refresh = [this] {
    const BridgeModel::Status status = bridge_.status();
    const bool needsAnalyst = bridge_.controller().queue().nextApproval() || !bridge_.controller().problem().empty();
    setIcon(needsAnalyst ? theme::icon(theme::Symbol::Warning, theme::color(theme::Tone::Amber, palette()))
                         : statusLight(status.state, palette()));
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
    auto* actions = new StepActions(bridge_, this); // Its dialogs outlive the popup, which closes for them.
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
