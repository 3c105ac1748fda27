#pragma once

#include "history/Recipes.h"
#include "ui/BridgeModel.h"

#include <QDialog>

class QDialogButtonBox;
class QLineEdit;
class QTableWidget;
class QTreeWidget;

namespace pvmcp {

class TextBlock;

class RecipeEditor : public QDialog {
  Q_OBJECT

public:
  RecipeEditor(BridgeModel& bridge, const Recipe& recipe, QWidget* parent);
  void accept() override;

private:
  void addParameter(const RecipeParameter& parameter);
  RecipeParameters enteredParameters() const;
  Recipe entered() const;
  void updatePreview();

  BridgeModel& bridge_;
  std::string originalName_;
  QLineEdit* name_;
  QLineEdit* description_;
  QTableWidget* parameters_;
  TextBlock* code_;
  TextBlock* preview_;
};

/// Lists, verifies, edits, imports, exports and deletes recipes.
class RecipeManager : public QDialog {
  Q_OBJECT

public:
  RecipeManager(BridgeModel& bridge, QWidget* parent);

private:
  void refresh();
  /// Runs a command, shows its failure, and refreshes the list.
  void change(const std::string& command, const JsonValue& params);
  void askToRun(const Recipe& recipe);
  void addButtons(QDialogButtonBox& buttons);

  BridgeModel& bridge_;
  QTreeWidget* list_;
  std::vector<Recipe> recipes_;
};

} // namespace pvmcp
