#include "ui/status/WelcomeBanner.h"

#include "ui/widgets/Widgets.h"

#include <QMenu>
#include <QPushButton>

namespace pvmcp {

WelcomeBanner::WelcomeBanner(BridgeModel& bridge)
    : Banner("Welcome", theme::Tone::Blue),
      text_(plainLabel(tr("An AI agent can drive this ParaView.\nYou see each step, and can take it back."))) {
  text_->setObjectName("WelcomeText");
  add(text_);
  const auto hasBegun = [&bridge] {
    return bridge.status().state == BridgeModel::State::Connected || bridge.timeline().head() != StepId::None ||
           bridge.controller().offer().step != StepId::None;
  };
  const std::vector<McpClient> clients = mcpClients();
  if (hasBegun() || std::any_of(clients.begin(), clients.end(), isRegistered)) {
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

void WelcomeBanner::setUp(const McpClient& client) {
  showingFailure(this, [&] {
    registerWith(client, BridgeModel::registration());
    text_->setText(tr("%1 is set up, in %2.\nRestart it, and ask it to show you something in ParaView.")
                       .arg(toQt(client.name), toQt(client.file.string())));
  });
}

} // namespace pvmcp
