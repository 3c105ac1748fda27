#pragma once

#include "history/Recipes.h"
#include "ui/Backend.h"

#include <QDialog>

class QDialogButtonBox;
class QLineEdit;
class QTableWidget;
class QTreeWidget;

namespace pvmcp {

class TextBlock;

/// The code of the steps that worked. Throws std::invalid_argument if there is none.
Recipe draftRecipe(History& history, const std::vector<Id>& steps);

class RecipeEditor : public QDialog {
  Q_OBJECT

public:
  RecipeEditor(Backend& backend, const Recipe& recipe, QWidget* parent);
  void accept() override;

private:
  void addParameter(const Json& parameter);
  Recipe entered() const;

  Backend& backend_;
  std::string originalName_;
  QLineEdit* name_;
  QLineEdit* description_;
  QTableWidget* parameters_;
  TextBlock* code_;
};

/// Lists, verifies, edits, imports, exports and deletes recipes.
class RecipeManager : public QDialog {
  Q_OBJECT

public:
  RecipeManager(Backend& backend, QWidget* parent);

private:
  void refresh();
  /// Calls it with the book, shows what it throws, and refreshes the list.
  void change(const std::function<void(RecipeBook&)>& action);
  void addButtons(QDialogButtonBox& buttons);

  Backend& backend_;
  QTreeWidget* list_;
  std::vector<Recipe> recipes_;
};

} // namespace pvmcp
