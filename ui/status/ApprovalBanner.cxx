#include "ui/status/ApprovalBanner.h"

#include "ui/widgets/DuringSteps.h"
#include "ui/widgets/Widgets.h"

#include <QLineEdit>
#include <QPushButton>
#include <QTextBlock>

namespace pvmcp {

ApprovalBanner::ApprovalBanner(BridgeModel& bridge)
    : Banner("Approval", theme::Tone::Amber), bridge_(bridge), title_(plainLabel()),
      details_(new TextBlock(tr("What is asked"), TextBlock::Style::Prose)),
      code_(new TextBlock(tr("Code to approve"), TextBlock::Style::Python)), reason_(new QLineEdit) {
  QFont bold;
  bold.setBold(true);
  title_->setFont(bold);
  title_->setObjectName("ApprovalTitle");
  reason_->setObjectName("Reason");
  reason_->setAccessibleName(tr("Why you decline"));
  reason_->setPlaceholderText(tr("If you decline, tell the agent why"));
  connect(reason_, &QLineEdit::returnPressed, this, [this] { decide(false); });
  for (QWidget* widget : std::initializer_list<QWidget*>{title_, details_, code_, reason_})
    add(widget);
  addButtons({pushButton(tr("Decline"), "Decline", [this] { decide(false); }),
              pushButton(tr("Run"), "Approve", [this] { decide(true); })});
  allow(DuringSteps::Everything, this);
  connect(&bridge, &BridgeModel::statusChanged, this, &ApprovalBanner::refresh);
  hide();
  QMetaObject::invokeMethod(this, &ApprovalBanner::refresh, Qt::QueuedConnection); // Once it has a parent.
}

void ApprovalBanner::refresh() {
  const std::optional<CommandQueue::Approval> waiting = bridge_.controller().queue().nextApproval();
  if (waiting && std::exchange(ticket_, waiting->ticket) != waiting->ticket)
    present(*waiting);
  setVisible(waiting.has_value());
}

void ApprovalBanner::present(const CommandQueue::Approval& approval) {
  const Proposal proposal = bridge_.controller().proposalOf(approval.request);
  title_->setText(tr("%1 asks: %2").arg(toQt(approval.request.caller.name), toQt(shortened(proposal.title, 200))));
  QStringList lines;
  if (!approval.effect.empty())
    lines << tr("It is running, and is about to %1. Run allows that, and the rest of the step.")
                 .arg(toQt(approval.effect));
  if (!proposal.request.empty())
    lines << tr("For: “%1”").arg(toQt(proposal.request));
  for (const std::string& detail : proposal.details)
    lines << toQt(detail);
  for (const RiskyLine& line : proposal.riskyLines)
    lines << tr("Line %1 %2.").arg(line.number + 1).arg(toQt(line.why));
  for (const auto& [block, text] : {std::pair(details_, lines.join('\n')), {code_, toQt(proposal.code)}}) {
    block->setPlainText(text);
    block->setVisible(!text.isEmpty());
    block->updateGeometry();
  }
  markRiskyLines(proposal.riskyLines);
  reason_->clear();
}

void ApprovalBanner::markRiskyLines(const std::vector<RiskyLine>& lines) {
  QList<QTextEdit::ExtraSelection> marks;
  for (const RiskyLine& line : lines) {
    QTextEdit::ExtraSelection mark{QTextCursor(code_->document()->findBlockByNumber(line.number)), {}};
    mark.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
    mark.format.setBackground(
        theme::mixed(palette().color(QPalette::Base), theme::color(theme::Tone::Red, palette()), 0.25));
    marks << mark;
  }
  code_->setExtraSelections(marks);
}

void ApprovalBanner::decide(bool isApproved) {
  bridge_.controller().queue().decide(ticket_, {isApproved, reason_->text().trimmed().toStdString()});
  hide(); // So that a second click approves nothing unread.
}

} // namespace pvmcp
