#pragma once

#include "ui/BridgeModel.h"

class QWidget;

namespace pvmcp {

/// The summary of a recording, beside its pictures to step through. It is not modal, so agents work on.
void showReview(QWidget* parent, BridgeModel& bridge, RecordingId recording);

} // namespace pvmcp
