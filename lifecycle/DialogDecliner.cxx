#include "lifecycle/DialogDecliner.h"

#include "common/Text.h"

#include <QAbstractButton>
#include <QApplication>
#include <QLabel>
#include <QMessageBox>
#include <QTextDocumentFragment>

namespace pvmcp {
namespace {

std::string wordsOf(const QDialog& dialog) {
  QStringList parts{dialog.windowTitle()};
  for (const QLabel* label : dialog.findChildren<QLabel*>())
    parts << QTextDocumentFragment::fromHtml(label->text()).toPlainText();
  parts.removeAll({});
  return shortened(parts.join(" | ").simplified().toStdString(), 400);
}

void decline(QDialog* dialog) {
  // A message box that is only rejected gives the number of its first button, which often means yes.
  auto* box = qobject_cast<QMessageBox*>(dialog);
  if (!box)
    dialog->reject();
  // OK is preferred, since ParaView's other button may turn the message off for good.
  else if (!box->close() && !box->buttons().isEmpty())
    (box->button(QMessageBox::Ok) ? box->button(QMessageBox::Ok) : box->buttons().last())->click();
}

} // namespace

DialogDecliner::DialogDecliner(std::vector<std::string>& declined) : declined_(declined) {
  qApp->installEventFilter(this);
}

bool DialogDecliner::eventFilter(QObject* receiver, QEvent* event) {
  auto* dialog = event->type() == QEvent::Show && !event->spontaneous() ? qobject_cast<QDialog*>(receiver) : nullptr;
  if (dialog && dialog->isModal() && !dialog->inherits("QProgressDialog")) {
    if (const std::string words = wordsOf(*dialog); std::count(declined_.begin(), declined_.end(), words) == 0)
      declined_.push_back(words);
    QMetaObject::invokeMethod(
        dialog, [dialog] { decline(dialog); }, Qt::QueuedConnection);
  }
  return false;
}

} // namespace pvmcp
