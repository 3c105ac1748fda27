#pragma once

#include "history/Overview.h"
#include "ui/BridgeModel.h"

#include <QDialog>

class QListView;

namespace pvmcp {

class StepActions;

/// All recordings, each with its name, its last picture and its data files.
class RecordingsDialog : public QDialog {
  Q_OBJECT

public:
  RecordingsDialog(BridgeModel& bridge, StepActions& actions);

Q_SIGNALS:
  void stepsWanted(qint64 recording);

private:
  class Model;

  const Overview& chosen() const;
  void rename();

  BridgeModel& bridge_;
  Model* model_;
  QListView* list_;
};

} // namespace pvmcp
