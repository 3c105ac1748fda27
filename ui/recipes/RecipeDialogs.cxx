
#include "common/Files.h"
#include "history/Recipes.h"
#include "scene/PythonText.h"
#include "ui/BridgeModel.h"
#include "ui/review/Dialogs.h"
#include "ui/widgets/Widgets.h"

#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>
#include <QTableWidget>
#include <QTreeWidget>

namespace pvmcp {
namespace {

enum ParameterColumn { kName, kKind, kDefault };
enum RecipeColumn { kTitle, kVerified, kRuns, kDescription };

JsonValue typedValue(const std::string& kind, const std::string& text) {
  return kind == "value" && JsonValue::accept(text) ? JsonValue::parse(text) : JsonValue(text);
}

QString defaultAsTyped(const RecipeParameter& parameter) {
  const JsonValue value = parameter.fallback.value_or(nullptr);
  return toQt(value.is_string() ? value.get<std::string>() : value.is_null() ? "" : dump(value));
}

/// For `save_recipe`. A new recipe has no former name.
JsonValue inPlaceOf(const std::string& formerName, const Recipe& recipe) {
  return {{"name", recipe.name},
          {"description", recipe.description},
          {"code", recipe.code},
          {"parameters", recipe.parameters},
          {"replaces", formerName}};
}

class RecipeEditor : public QDialog {
public:
  RecipeEditor(BridgeModel& bridge, const Recipe& recipe, QWidget* parent)
      : QDialog(parent), bridge_(bridge), originalName_(recipe.name), name_(new QLineEdit(toQt(recipe.name))),
        description_(new QLineEdit(toQt(recipe.description))), parameters_(new QTableWidget(0, 3)),
        code_(new TextBlock(tr("Code"), TextBlock::Style::Python)),
        preview_(new TextBlock(tr("Preview"), TextBlock::Style::Python)) {
    name_->setObjectName("RecipeName");
    description_->setObjectName("RecipeDescription");
    description_->setPlaceholderText(tr("What it does, in the words that an agent would search for"));
    code_->makeEditable();
    code_->setPlainText(toQt(recipe.code));
    parameters_->setObjectName("RecipeParameters");
    parameters_->setHorizontalHeaderLabels({tr("Variable"), tr("Kind"), tr("Default")});
    parameters_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    parameters_->verticalHeader()->hide();
    parameters_->setMaximumHeight(fontMetrics().height() * 9);
    for (const RecipeParameter& parameter : recipe.parameters)
      addParameter(parameter);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    connect(buttons->addButton(tr("Add Parameter"), QDialogButtonBox::ResetRole), &QPushButton::clicked, this,
            [this] { addParameter({}); });
    connect(buttons->addButton(tr("Remove Parameter"), QDialogButtonBox::ResetRole), &QPushButton::clicked, this,
            [this] {
              parameters_->removeRow(parameters_->currentRow() < 0 ? parameters_->rowCount() - 1
                                                                   : parameters_->currentRow());
              updatePreview();
            });
    preview_->setObjectName("RecipePreview");
    connect(parameters_, &QTableWidget::itemChanged, this, &RecipeEditor::updatePreview, Qt::QueuedConnection);
    connect(code_, &QTextEdit::textChanged, this, &RecipeEditor::updatePreview);
    updatePreview();
    auto* form = new QFormLayout;
    form->addRow(tr("&Name:"), name_);
    form->addRow(tr("&Description:"), description_);
    form->addRow(tr("&Code:"), code_);
    form->addRow(tr("&Parameters:"), parameters_);
    form->addRow("",
                 plainLabel(tr("Wherever a parameter's default stands in the code, its variable takes its place.")));
    form->addRow(tr("Becomes:"), preview_);
    setUpDialog(this, tr("Recipe"), buttons)->addLayout(form);
  }

  void accept() override {
    try {
      bridge_.runNow("save_recipe", inPlaceOf(originalName_, entered()));
      QDialog::accept();
    } catch (const std::exception& error) {
      tell(this, tr("The recipe is not saved."), toQt(error.what()));
    }
  }

private:
  void addParameter(const RecipeParameter& parameter) {
    const int row = parameters_->rowCount();
    auto* kind = new QComboBox;
    kind->setAccessibleName(tr("Kind"));
    kind->addItems({"value", "array", "file"});
    kind->setCurrentText(toQt(parameter.kind));
    parameters_->insertRow(row);
    parameters_->setItem(row, kName, new QTableWidgetItem(toQt(parameter.name)));
    parameters_->setCellWidget(row, kKind, kind);
    parameters_->setItem(row, kDefault, new QTableWidgetItem(defaultAsTyped(parameter)));
  }

  RecipeParameters enteredParameters() const {
    RecipeParameters parameters;
    for (int row = 0; row < parameters_->rowCount(); ++row) {
      const std::string name = parameters_->item(row, kName)->text().trimmed().toStdString();
      const std::string kind =
          qobject_cast<QComboBox*>(parameters_->cellWidget(row, kKind))->currentText().toStdString();
      const std::string text = parameters_->item(row, kDefault)->text().toStdString();
      if (name.empty())
        continue;
      parameters.push_back({name, kind});
      if (!text.empty())
        parameters.back().fallback.emplace(typedValue(kind, text));
    }
    return parameters;
  }

  Recipe entered() const {
    const RecipeParameters parameters = enteredParameters();
    return recipeFromJson(Recipe{name_->text().toStdString(), description_->text().toStdString(),
                                 parameterised(code_->toPlainText().toStdString(), parameters), parameters});
  }

  void updatePreview() {
    const Strings before = split(code_->toPlainText().toStdString(), '\n');
    Strings changed = split(parameterised(join(before, "\n"), enteredParameters()), '\n');
    eraseIf(changed, [&](const std::string& line) { return holds(before, line); });
    preview_->setPlainText(changed.empty() ? tr("# No line changes.") : toQt(shortened(join(changed, "\n"), 2000)));
  }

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
public:
  RecipeManager(BridgeModel& bridge, QWidget* parent) : QDialog(parent), bridge_(bridge), list_(new QTreeWidget) {
    list_->setObjectName("RecipeList");
    list_->setAccessibleName(tr("Recipes"));
    list_->setRootIsDecorated(false);
    list_->setHeaderLabels({tr("Recipe"), tr("Verified"), tr("Succeeded"), tr("Description")});
    list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    connect(list_, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) {
      const std::string name = item->text(kTitle).toStdString();
      const bool verified = item->checkState(kVerified) == Qt::Checked;
      QTimer::singleShot(0, this, [=] { change("verify_recipe", {{"name", name}, {"verified", verified}}); });
    });
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    addButtons(*buttons);
    QVBoxLayout* layout = setUpDialog(this, tr("Recipes"), buttons);
    layout->addWidget(plainLabel(
        tr("Agents find these when they search. To make one, select steps in the history and choose Save as Recipe.")));
    layout->addWidget(list_);
    refresh();
  }

private:
  void refresh() {
    const int current = qMax(0, list_->currentIndex().row());
    recipes_ = RecipeBook(bridge_.history().database()).all();
    list_->clear();
    for (const Recipe& recipe : recipes_) {
      auto* item = new QTreeWidgetItem(
          {toQt(recipe.name), {}, tr("%1 of %2").arg(recipe.successes).arg(recipe.runs), toQt(recipe.description)});
      item->setCheckState(kVerified, recipe.verified ? Qt::Checked : Qt::Unchecked);
      list_->addTopLevelItem(item);
    }
    list_->setCurrentItem(list_->topLevelItem(qMin(current, list_->topLevelItemCount() - 1)));
  }

  /// Runs a command, shows its failure, and refreshes the list.
  void change(const std::string& command, const JsonValue& params) {
    showingFailure(this, [&] {
      bridge_.runNow(command, params);
      refresh();
    });
  }

  void askToRun(const Recipe& recipe) {
    auto* form = new QFormLayout;
    std::vector<QLineEdit*> fields;
    for (const RecipeParameter& parameter : recipe.parameters) {
      fields.push_back(new QLineEdit(defaultAsTyped(parameter)));
      form->addRow(plainLabel(toQt(parameter.name)), fields.back());
    }
    auto* code = new TextBlock(tr("Code"), TextBlock::Style::Python);
    code->setPlainText(toQt(headAndTail(recipe.code, 4000)));
    form->addRow(code);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(tr("Run"), QDialogButtonBox::AcceptRole);
    auto* dialog = new QDialog(this);
    setUpDialog(dialog, toQt(recipe.name), buttons)->addLayout(form);
    connect(dialog, &QDialog::accepted, this, [this, recipe, fields] {
      JsonValue arguments = JsonValue::object();
      for (std::size_t i = 0; i < fields.size(); ++i)
        arguments[recipe.parameters[i].name] = typedValue(recipe.parameters[i].kind, fields[i]->text().toStdString());
      bridge_.run("run_recipe", {{"name", recipe.name}, {"arguments", arguments}}, parentWidget(), requireSuccess);
      accept();
    });
    showDialog(dialog);
  }

  void addButtons(QDialogButtonBox& buttons) {
    const auto add = [&](const QString& text, const std::function<void(const Recipe&)>& action) {
      QPushButton* button = buttons.addButton(text, QDialogButtonBox::ActionRole);
      button->setEnabled(false);
      connect(list_, &QTreeWidget::currentItemChanged, button,
              [button](QTreeWidgetItem* item) { button->setEnabled(item != nullptr); });
      connect(button, &QPushButton::clicked, this,
              [this, action] { action(recipes_.at(static_cast<std::size_t>(list_->currentIndex().row()))); });
    };
    add(tr("Run…"), [this](const Recipe& recipe) { askToRun(recipe); });
    add(tr("Edit…"), [this](const Recipe& recipe) {
      auto* editor = new RecipeEditor(bridge_, recipe, this);
      connect(editor, &QDialog::accepted, this, &RecipeManager::refresh);
      showDialog(editor);
    });
    add(tr("Delete…"), [this](const Recipe& recipe) {
      ask(this, tr("Delete the recipe “%1”?").arg(toQt(recipe.name)), tr("This cannot be undone."), tr("Delete"), [=] {
        change("delete_recipe", {{"name", recipe.name}});
      });
    });
    add(tr("Export…"), [this](const Recipe& recipe) {
      askFile(this, tr("Export"), toQt(join(words(recipe.name), "-") + ".recipe.json"),
              [=](const std::string& file) { writeFile(file, dump(recipe, 2) + "\n"); });
    });
    connect(buttons.addButton(tr("Import…"), QDialogButtonBox::ActionRole), &QPushButton::clicked, this, [this] {
      askFile(this, tr("Import"), {}, [this](const std::string& file) {
        change("save_recipe", inPlaceOf("", recipeFromJson(parseUntrusted(readFile(file)))));
      });
    });
  }

  BridgeModel& bridge_;
  QTreeWidget* list_;
  std::vector<Recipe> recipes_;
};

} // namespace

void showRecipes(QWidget* parent, BridgeModel& bridge) {
  showDialog(new RecipeManager(bridge, parent));
}

void editRecipe(QWidget* parent, BridgeModel& bridge, const Recipe& recipe) {
  showDialog(new RecipeEditor(bridge, recipe, parent));
}

} // namespace pvmcp
