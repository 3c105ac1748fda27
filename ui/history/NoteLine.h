#pragma once

#include "ui/BridgeModel.h"

#include <QLineEdit>

namespace pvmcp {

class StepList;

/// The line in which the analyst writes to the agent. A note is about the selected step, if there is one.
class NoteLine : public QLineEdit {
  Q_OBJECT

public:
  NoteLine(BridgeModel& bridge, StepList& list);

private:
  StepId subject() const;
  void send();

  BridgeModel& bridge_;
  StepList& list_;
};

} // namespace pvmcp
