#include "ui/review/StepDialogs.h"

#include "ui/widgets/Widgets.h"

#include <QDialog>
#include <QGridLayout>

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
  dialog->open();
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
  dialog->open();
}

} // namespace pvmcp
