#pragma once

#include "ui/BridgeModel.h"
#include "ui/widgets/Banner.h"

namespace pvmcp {

class StepActions;

/// Offers the last scene of an earlier ParaView, for as long as the bridge does.
class OfferBanner : public Banner {
  Q_OBJECT

public:
  OfferBanner(BridgeModel& bridge, StepActions& actions);

private:
  void present(const Step& step, StepActions& actions);

  BridgeModel& bridge_;
};

} // namespace pvmcp
