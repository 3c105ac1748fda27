#pragma once

#include "ui/BridgeModel.h"
#include "ui/widgets/Banner.h"

class QLabel;

namespace pvmcp {

class StepActions;

/// After the analyst has stopped a step halfway, offers to take back what it had done.
class StoppedBanner : public Banner {
  Q_OBJECT

public:
  StoppedBanner(BridgeModel& bridge, StepActions& actions);

private:
  void consider(StepId id);
  void takeBack(StepActions& actions);

  BridgeModel& bridge_;
  QLabel* text_;
  StepId offered_ = StepId::None;
};

} // namespace pvmcp
