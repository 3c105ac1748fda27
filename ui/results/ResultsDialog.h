#pragma once

#include "ui/BridgeModel.h"

#include <QDialog>

class QLabel;
class QTreeWidget;

namespace pvmcp {

/// The results of the current line, each with its state. It is not modal, so agents work on.
class ResultsDialog : public QDialog {
  Q_OBJECT

public:
  ResultsDialog(BridgeModel& bridge, QWidget* parent);

Q_SIGNALS:
  void stepWanted(qint64 step);

private:
  void fill();
  /// Null if there is none.
  const ListedResult* chosen() const;
  void updateButtons();
  void copyValue();
  void refresh();

  BridgeModel& bridge_;
  QTreeWidget* list_;
  QLabel* remark_;
  QPushButton* goToStep_;
  QPushButton* open_;
  QPushButton* copy_;
  QPushButton* runCases_;
};

} // namespace pvmcp
