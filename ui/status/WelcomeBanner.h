#pragma once

#include "ui/BridgeModel.h"
#include "ui/widgets/Banner.h"

class QLabel;

namespace pvmcp {

/// For someone with no MCP client set up: says what this is, and sets one up. It goes once work begins.
class WelcomeBanner : public Banner {
  Q_OBJECT

public:
  explicit WelcomeBanner(BridgeModel& bridge);

private:
  void setUp(const McpClient& client);

  QLabel* text_;
};

} // namespace pvmcp
