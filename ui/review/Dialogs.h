#pragma once

#include "history/History.h"
#include "history/Overview.h"
#include "history/export/Export.h"
#include "ui/BridgeModel.h"

#include <QDialog>
#include <QDialogButtonBox>

class QCheckBox;
class QDialog;
class QLabel;
class QListView;
class QMenu;
class QToolButton;
class QVBoxLayout;
class QWidget;

/// The dialogs of the panel. Each opens over `parent`, and returns at once.
namespace pvmcp {

class StepActions;
class TextBlock;

/// Titles the dialog, makes it delete itself, and gives its layout, which ends with the buttons.
QVBoxLayout* setUpDialog(QDialog* dialog, const QString& title, QDialogButtonBox* buttons);

/// The two pictures side by side, above the differences.
void showComparison(QWidget* parent, History& history, StepId from, StepId to, const Strings& differences);
/// A trial and those that were tried with it, side by side. A click on one adopts it.
void showVariants(QWidget* parent, History& history, const Step& trial, const std::function<void(StepId)>& adopt);

void askCode(QWidget* parent, const QString& code, const std::function<void(const std::string&)>& run);

/// Asks where to, writes it in the background, and tells what came of it. Dialogs open over `parent`.
void askToExport(QWidget* parent, BridgeModel& bridge, const ExportRequest& request);
/// With the three formats that most people need, and the others one level down.
void fillExportMenu(QMenu& menu, QWidget* parent, BridgeModel& bridge, const ExportRequest& what);

/// Asks for the cases, the time and the output, does the task for each case, and shows the progress, and then the table
/// and the sheets.
void askToRunCases(QWidget* parent, BridgeModel& bridge);

void showRecipes(QWidget* parent, BridgeModel& bridge);
void editRecipe(QWidget* parent, BridgeModel& bridge, const Recipe& recipe);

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
