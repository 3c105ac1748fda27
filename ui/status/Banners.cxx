// The notices under the status, each of which shows while it has something to ask or to tell.

#include "history/OutsideEffects.h"
#include "history/Overview.h"
#include "history/export/Export.h"
#include "ui/BridgeModel.h"
#include "ui/history/StepActions.h"
#include "ui/status/Status.h"
#include "ui/widgets/Theme.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QMenu>
#include <QPainter>
#include <QPushButton>
#include <QTextBlock>
#include <QWidget>

namespace pvmcp {
namespace {

/// A framed notice.
class Banner : public QWidget {
public:
  Banner(const char* name, theme::Tone tone) : tone_(tone), column_(new QVBoxLayout(this)) {
    setObjectName(name);
    column_->setContentsMargins(6, 6, 6, 6);
    column_->setSpacing(4);
  }

  void add(QWidget* widget) {
    QSizePolicy policy = widget->sizePolicy();
    policy.setHorizontalPolicy(QSizePolicy::Ignored); // No long word widens the dock.
    widget->setSizePolicy(policy);
    column_->addWidget(widget);
  }

  /// In a row, at the right.
  void addButtons(const QList<QWidget*>& buttons) {
    auto* row = new QHBoxLayout;
    row->addStretch();
    for (QWidget* button : buttons)
      row->addWidget(button);
    column_->addLayout(row);
  }

protected:
  void paintEvent(QPaintEvent*) override {
    const QColor color = theme::color(tone_, palette());
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(color);
    painter.setBrush(theme::mixed(palette().color(QPalette::Window), color, 0.14));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
  }

private:
  theme::Tone tone_;
  QVBoxLayout* column_;
};

/// The request that waits for the analyst's word, while there is one.
class ApprovalBanner : public Banner {
public:
  explicit ApprovalBanner(BridgeModel& bridge)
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

private:
  void refresh() {
    const std::optional<CommandQueue::Approval> waiting = bridge_.controller().queue().nextApproval();
    if (waiting && std::exchange(ticket_, waiting->ticket) != waiting->ticket)
      present(*waiting);
    setVisible(waiting.has_value());
  }

  void present(const CommandQueue::Approval& approval) {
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

  void markRiskyLines(const std::vector<RiskyLine>& lines) {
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

  void decide(bool isApproved) {
    bridge_.controller().queue().decide(ticket_, {isApproved, reason_->text().trimmed().toStdString()});
    hide(); // So that a second click approves nothing unread.
  }

  BridgeModel& bridge_;
  QLabel* title_;
  TextBlock* details_;
  TextBlock* code_;
  QLineEdit* reason_;
  std::uint64_t ticket_ = 0;
};

/// After the analyst has stopped a step halfway, offers to take back what it had done.
class StoppedBanner : public Banner {
public:
  StoppedBanner(BridgeModel& bridge, StepActions& actions)
      : Banner("Stopped", theme::Tone::Amber), bridge_(bridge), text_(plainLabel()) {
    text_->setObjectName("StoppedText");
    add(text_);
    addButtons({pushButton(tr("Keep"), "KeepStopped", [this] { hide(); }),
                pushButton(tr("Take It Back"), "TakeBack", [this, &actions] { takeBack(actions); })});
    connect(&bridge, &BridgeModel::historyChanged, this, [this](qint64 step) { consider(StepId{step}); });
    hide();
  }

private:
  void consider(StepId id) {
    if (!bridge_.timeline().isOnLine(offered_))
      hide();
    try {
      const std::optional<Step> step = id > offered_ ? bridge_.history().find(id) : std::nullopt;
      if (step && holds(step->edit().reverted, offered_))
        hide();
      if (!step || step->status != StepStatus::Cancelled || id != bridge_.lastStopped())
        return;
      Strings done = textsOf(step->effects.changes);
      append(done, summariseWrittenFiles(step->effects.files));
      if (done.empty() || !bridge_.timeline().isOnLine(id))
        return;
      offered_ = id;
      text_->setText(tr("You stopped step #%1 halfway. It left these changes: %2.")
                         .arg(numberOf(id))
                         .arg(toQt(withShortPaths(listed(done, 3)))));
      show();
    } catch (const HistoryError& error) {
      qWarning("ParaView MCP: %s", error.what());
    }
  }

  void takeBack(StepActions& actions) {
    hide();
    const std::vector<UndoEntry>& undoable = bridge_.timeline().undoable();
    if (!undoable.empty() && undoable.back().step == offered_ && bridge_.timeline().lastChange() == offered_)
      actions.move("undo", {{"files", true}, {"keep_camera", true}});
    else // Later steps stay.
      actions.move("revert_step", {{"entry_id", offered_}});
  }

  BridgeModel& bridge_;
  QLabel* text_;
  StepId offered_ = StepId::None;
};

/// Offers the last scene of an earlier ParaView, for as long as the bridge does.
class OfferBanner : public Banner {
public:
  OfferBanner(BridgeModel& bridge, StepActions& actions) : Banner("Recovery", theme::Tone::Blue), bridge_(bridge) {
    allow(DuringSteps::Nothing, this);
    const std::optional<Step> step = bridge.history().find(bridge.controller().offer().step);
    if (!step) {
      hide();
      return;
    }
    present(*step, actions);
    connect(&bridge, &BridgeModel::statusChanged, this,
            [this] { setVisible(bridge_.controller().offer().step != StepId::None); });
  }

private:
  void present(const Step& step, StepActions& actions) {
    History& history = bridge_.history();
    const Overview overview = overviewOf(history, chooseRecording(history, step.recording));
    const bool isAfterCrash = bridge_.controller().offer().isAfterCrash;
    const bool crashed = step.status == StepStatus::Crashed;
    QLabel* text = plainLabel(
        isAfterCrash
            ? (crashed ? tr("ParaView crashed during step #%1, “%2”. Bring back the scene as it was before that step?")
                       : tr("ParaView ended unexpectedly after step #%1, “%2”. Bring back that scene?"))
                  .arg(QString::number(numberOf(step.id)), toQt(shortened(step.heading(), 60)))
            : tr("Continue “%1”, as you left it on %2?")
                  .arg(toQt(shortened(overview.name, 80)), toQt(localTime(step.startedMs, "%F at %H:%M"))));
    text->setObjectName("RecoveryText");
    add(text);
    if (overview.picture != Hash::None) {
      auto* picture = new QLabel;
      picture->setPixmap(toPixmap(history.picture(overview.picture), {150, 100}));
      picture->setMaximumHeight(100);
      add(picture);
    }
    const JsonValue params{{"entry_id", step.id}, {"when", crashed || step.after == Hash::None ? "before" : "after"}};
    addButtons({pushButton(tr("Not Now"), "Dismiss", [this] { bridge_.controller().dismissOffer(); }),
                pushButton(isAfterCrash ? tr("Bring Back") : tr("Continue"), "Recover", [=, &actions] {
                  hide();
                  actions.move("restore_snapshot", params);
                })});
  }

  BridgeModel& bridge_;
};

/// For someone with no MCP client set up: says what this is, and sets one up. It goes once work begins.
class WelcomeBanner : public Banner {
public:
  explicit WelcomeBanner(BridgeModel& bridge)
      : Banner("Welcome", theme::Tone::Blue),
        text_(plainLabel(tr("An AI agent can drive this ParaView.\nYou see each step, and can take it back."))) {
    text_->setObjectName("WelcomeText");
    add(text_);
    const auto hasBegun = [&bridge] {
      return bridge.status().state == BridgeModel::State::Connected || bridge.timeline().head() != StepId::None ||
             bridge.controller().offer().step != StepId::None;
    };
    const std::vector<McpClient> clients = mcpClients();
    if (hasBegun() || anyOf(clients, isRegistered)) {
      hide();
      return;
    }
    auto* others = new QPushButton(tr("Set Up a Client"));
    others->setObjectName("OtherClients");
    others->setMenu(new QMenu(others));
    for (const McpClient& client : clients) {
      const auto choose = [this, client] { setUp(client); };
      if (isInstalled(client)) {
        add(pushButton(tr("Set Up %1").arg(toQt(client.name)), "SetUp", choose));
        others->setText(tr("Another Client"));
      } else {
        others->menu()->addAction(toQt(client.name), this, choose);
      }
    }
    add(others);
    connect(&bridge, &BridgeModel::statusChanged, this, [this, hasBegun] {
      if (hasBegun())
        hide();
    });
  }

private:
  void setUp(const McpClient& client) {
    showingFailure(this, [&] {
      registerWith(client, BridgeModel::registration());
      text_->setText(tr("%1 is set up, in %2.\nRestart it, and ask it to show you something in ParaView.")
                         .arg(toQt(client.name), toQt(client.file.string())));
    });
  }

  QLabel* text_;
};

QWidget* makeProblemBanner(BridgeModel& bridge) {
  auto* banner = new Banner("ProblemBanner", theme::Tone::Amber);
  auto* text = new TextBlock(QObject::tr("Problem"), TextBlock::Style::Prose);
  banner->add(text);
  const auto refresh = [&bridge, banner, text] {
    if (const QString problem = toQt(bridge.controller().problem()); problem != text->toPlainText())
      text->setPlainText(problem);
    banner->setVisible(!text->document()->isEmpty());
  };
  QObject::connect(&bridge, &BridgeModel::statusChanged, banner, refresh);
  banner->hide();
  QMetaObject::invokeMethod(banner, refresh, Qt::QueuedConnection); // Once it has a parent.
  return banner;
}

} // namespace

void addBanners(QBoxLayout& column, BridgeModel& bridge, StepActions& actions) {
  column.addWidget(makeProblemBanner(bridge));
  column.addWidget(new ApprovalBanner(bridge));
  column.addWidget(new StoppedBanner(bridge, actions));
  column.addWidget(new OfferBanner(bridge, actions));
  column.addWidget(new WelcomeBanner(bridge));
}

} // namespace pvmcp
