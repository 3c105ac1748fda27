#pragma once

#include "ui/BridgeModel.h"

#include <QDialog>

class QCheckBox;
class QLabel;
class QToolButton;

namespace pvmcp {

class TextBlock;

/// Asks whether to restore, with the scenes on either side of some steps to choose from, and the files that would
/// change.
class RestoreDialog : public QDialog {
  Q_OBJECT
  Q_PROPERTY(QString text READ text)

public:
  RestoreDialog(BridgeModel& bridge, Step first, Step last, Moment chosen, QWidget* parent);

  QString text() const;
  /// For restore_snapshot.
  JsonValue parameters() const;

private:
  const Step& stepAt(Moment moment) const { return moment == Moment::Before ? first_ : last_; }
  QToolButton* makeTile(Moment moment);
  void choose(Moment moment);

  BridgeModel& bridge_;
  Step first_;
  Step last_;
  Moment chosen_ = Moment::Before;
  QLabel* question_;
  QCheckBox* putsFilesBack_;
  TextBlock* files_;
};

} // namespace pvmcp
