#include "ui/StatusButton.h"

#include "ui/HistoryView.h"
#include "ui/StatusView.h"
#include "ui/StepActions.h"
#include "ui/Widgets.h"

#include <QScreen>
#include <QVBoxLayout>

namespace pvmcp {

StatusButton::StatusButton(Backend& backend, QWidget* parent) : QToolButton(parent), backend_(backend) {
  setObjectName("ParaViewMCPButton");
  setText(tr("MCP"));
  setAccessibleName(tr("ParaView MCP status and history"));
  setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  setAutoRaise(true);
  const auto refresh = [this] {
    const Backend::Status status = backend_.status();
    const bool needsAnalyst = backend_.controller().queue().nextApproval() || !backend_.controller().problem().empty();
    setIcon(needsAnalyst ? look::icon(look::Symbol::Warning, look::colour(look::Tone::Amber, palette()))
                         : statusLight(status.state, palette()));
    setToolTip(plainToolTip(status.text));
  };
  connect(&backend, &Backend::statusChanged, this, refresh);
  connect(this, &QToolButton::clicked, this, &StatusButton::showPopup);
  refresh();
}

void StatusButton::showPopup() {
  if (!popup_) {
    auto* frame = new QFrame(this, Qt::Popup);
    frame->setObjectName("ParaViewMCPPopup");
    frame->setFrameShape(QFrame::StyledPanel);
    frame->resize(460, 560);
    auto* actions = new StepActions(backend_, this); // Its dialogs outlive the popup, which closes for them.
    auto* layout = new QVBoxLayout(frame);
    layout->addWidget(new StatusView(backend_, *actions));
    layout->addWidget(new HistoryView(backend_, *actions), 1);
    popup_ = frame;
  }
  const QRect room = screen()->availableGeometry();
  const QPoint corner = mapToGlobal(rect().bottomLeft());
  popup_->move(qMax(room.left(), qMin(corner.x(), room.right() - popup_->width())),
               qMax(room.top(), qMin(corner.y(), room.bottom() - popup_->height())));
  popup_->show();
}

} // namespace pvmcp
