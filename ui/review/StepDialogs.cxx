#include "ui/review/Dialogs.h"

#include "ui/widgets/Widgets.h"

#include <QDialog>
#include <QGridLayout>
#include <QScrollArea>
#include <QToolButton>

namespace pvmcp {

QVBoxLayout* setUpDialog(QDialog* dialog, const QString& title, QDialogButtonBox* buttons) {
  dialog->setWindowTitle(title);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->resize(720, 520);
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  auto* content = new QVBoxLayout;
  auto* layout = new QVBoxLayout(dialog);
  layout->addLayout(content, 1);
  layout->addWidget(buttons);
  return content;
}

void showComparison(QWidget* parent, History& history, StepId from, StepId to, const Strings& differences) {
  const std::array<Step, 2> steps{history.step(from), history.step(to)};
  auto* dialog = new QDialog(parent);
  QVBoxLayout* layout = setUpDialog(dialog, QObject::tr("Step #%1 → Step #%2").arg(numberOf(from)).arg(numberOf(to)),
                                    new QDialogButtonBox(QDialogButtonBox::Close));
  auto* pictures = new QGridLayout;
  for (const Step& step : steps) {
    const int column = step.id == from ? 0 : 1;
    pictures->addWidget(plainLabel(QString::fromStdString("After #" + fmt::to_string(step.id) + ": " + step.heading())),
                        0, column);
    pictures->addWidget(new PictureLabel(history.picture(step.picture)), 1, column);
    pictures->setColumnStretch(column, 1);
  }
  auto* text = new TextBlock(QObject::tr("Differences"), TextBlock::Style::Fixed);
  text->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  text->setPlainText(differences.empty() ? QObject::tr("No differences.")
                                         : QString::fromStdString(join(differences, "\n")));
  layout->addLayout(pictures);
  layout->addWidget(text, 1);
  showDialog(dialog);
}

void showVariants(QWidget* parent, History& history, const Step& trial, const std::function<void(StepId)>& adopt) {
  constexpr int kMostInAGroup = 16;
  constexpr QSize kTile(200, 150);
  std::vector<Step> variants;
  for (const StepOutline& other : history.outline(trial.recording))
    if (other.parent == trial.parent && other.kind == StepKind::Edit &&
        std::abs(numberOf(other.id) - numberOf(trial.id)) < 100 * std::int64_t{kMostInAGroup})
      if (Step step = history.step(other.id);
          step.id == trial.id ||
          (step.edit().trial && step.edit().trial->group != 0 && step.edit().trial->group == trial.edit().trial->group))
        variants.push_back(std::move(step));

  auto* dialog = new QDialog(parent);
  QVBoxLayout* layout = setUpDialog(dialog, QObject::tr("Variants"), new QDialogButtonBox(QDialogButtonBox::Close));
  auto* sheet = new QWidget;
  auto* grid = new QGridLayout(sheet);
  for (int i = 0; i < static_cast<int>(variants.size()); ++i) {
    const Step& step = variants[i];
    const std::string& label = step.edit().trial->label;
    auto* tile = new QToolButton;
    tile->setObjectName(QString("Variant%1").arg(i));
    tile->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
    tile->setIconSize(kTile);
    tile->setIcon(toPixmap(history.picture(step.picture)));
    tile->setText(
        QString::fromStdString(shortened(label.empty() ? step.heading() : label, 28) + (step.failed() ? " (failed)"
                                                                                        : step.warned ? " ⚠"
                                                                                                      : ""))
            .replace("&", "&&"));
    tile->setToolTip(plainToolTip(QString::fromStdString(trimmed(step.error + "\n" + join(step.edit().hints, "\n")))));
    tile->setEnabled(!step.failed());
    QObject::connect(tile, &QToolButton::clicked, dialog, [dialog, adopt, id = step.id] {
      dialog->accept();
      adopt(id);
    });
    grid->addWidget(tile, i / 3, i % 3);
  }
  auto* scroller = new QScrollArea;
  scroller->setWidget(sheet);
  scroller->setAlignment(Qt::AlignCenter);
  layout->addWidget(plainLabel(QObject::tr("Click one to adopt it. Undo takes that back.")));
  layout->addWidget(scroller, 1);
  showDialog(dialog);
}

void askCode(QWidget* parent, const QString& code, const std::function<void(const std::string&)>& run) {
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  buttons->addButton(QObject::tr("Run"), QDialogButtonBox::AcceptRole);
  auto* editor = new TextBlock(QObject::tr("Code"), TextBlock::Style::Python);
  editor->makeEditable();
  editor->setPlainText(code);
  auto* dialog = new QDialog(parent);
  setUpDialog(dialog, QObject::tr("Edit and Run"), buttons)->addWidget(editor);
  QObject::connect(dialog, &QDialog::accepted, parent, [editor, run] { run(editor->toPlainText().toStdString()); });
  showDialog(dialog);
}

} // namespace pvmcp
