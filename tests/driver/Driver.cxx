// Loaded into ParaView by the tests. It plays the analyst: it works real widgets with real events, and runs
// Python outside any step. One JSON object a line, each way, over a local socket.

#include <QAbstractButton>
#include <QAbstractEventDispatcher>
#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QDockWidget>
#include <QDropEvent>
#include <QElapsedTimer>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLocalServer>
#include <QLocalSocket>
#include <QMainWindow>
#include <QMenu>
#include <QMimeData>
#include <QScrollBar>
#include <QStyleFactory>
#include <QTableView>
#include <QTest>
#include <QTimer>

#include <functional>
#include <map>

namespace {

using RunPython = const char* (*)(const char* code);
using UndoEntry = std::function<QJsonValue(QWidget*, const QJsonObject&)>;

QString plainText(QString text) {
  return text.remove('&');
}

QWidget* mainWindow() {
  for (QWidget* widget : QApplication::topLevelWidgets())
    if (qobject_cast<QMainWindow*>(widget) && widget->isVisible())
      return widget;
  return nullptr;
}

/// A modal one of ParaView's, or else the newest of ours.
QWidget* frontDialog() {
  QWidget* found = QApplication::activeModalWidget();
  for (QDialog* dialog : found ? QList<QDialog*>() : mainWindow()->findChildren<QDialog*>())
    found = dialog->isVisible() ? dialog : found;
  return found;
}

/// Each part of the path is an object name, a class name or a button's text. Visible widgets come first.
QWidget* find(const QString& path) {
  QWidget* widget = mainWindow();
  for (const QString& part : path.split('/', Qt::SkipEmptyParts)) {
    QWidget* found = part == "@dialog" ? frontDialog() : part == "@popup" ? QApplication::activePopupWidget() : nullptr;
    for (QWidget* child : part.startsWith('@') ? QList<QWidget*>() : widget->findChildren<QWidget*>()) {
      const auto* button = qobject_cast<QAbstractButton*>(child);
      const bool isHeading = child->objectName().endsWith("Heading"); // Its text is its content's name.
      if (child->objectName() == part || child->inherits(part.toLatin1()) ||
          (button && !isHeading && plainText(button->text()) == part))
        found = !found || (!found->isVisible() && child->isVisible()) ? child : found;
    }
    if (!found)
      throw std::runtime_error("no widget " + path.toStdString());
    widget = found;
  }
  return widget;
}

/// After the reply, because it may open a dialog that does not return.
QJsonValue later(QWidget* widget, const std::function<void()>& action) {
  QTimer::singleShot(0, widget, action);
  return {};
}

/// A new dialog can be squeezed flat for a moment, until the window manager has heard of its size.
void clickOnceItHasRoom(QWidget* widget) {
  if (widget->width() > 12 && widget->height() > 12)
    QTest::mouseClick(widget, Qt::LeftButton, {}, {8, widget->height() / 2});
  else
    QTimer::singleShot(10, widget, [widget] { clickOnceItHasRoom(widget); });
}

QJsonValue click(QWidget* widget, const QJsonObject&) {
  if (!widget->isEnabled())
    throw std::runtime_error("the widget is disabled");
  return later(widget, [widget] { clickOnceItHasRoom(widget); });
}

QJsonValue dropFile(QWidget* widget, const QJsonObject& request) {
  QMimeData file;
  file.setUrls({QUrl::fromLocalFile(request["file"].toString())});
  QDragEnterEvent enter(widget->rect().center(), Qt::CopyAction, &file, Qt::LeftButton, {});
  QDropEvent drop(widget->rect().center(), Qt::CopyAction, &file, Qt::LeftButton, {});
  QApplication::sendEvent(widget, &enter);
  QApplication::sendEvent(widget, &drop);
  return drop.isAccepted();
}

QJsonValue chooseFromMenu(QWidget* widget, const QJsonObject& request) {
  QMenu* menu = qobject_cast<QMenu*>(widget) ? qobject_cast<QMenu*>(widget) : widget->findChild<QMenu*>();
  QAction* chosen = nullptr;
  for (const auto text : request["items"].toArray()) {
    Q_EMIT menu->aboutToShow();
    chosen = nullptr;
    for (QAction* action : menu->actions()) // The whole text wins, so that "Undo" never means "Camera Undo".
      if (const QString own = plainText(action->text());
          own == text.toString() || (!chosen && action->isEnabled() && own.contains(text.toString())))
        chosen = action;
    if (!chosen || !chosen->isEnabled())
      throw std::runtime_error("no enabled menu item " + text.toString().toStdString());
    menu = chosen->menu();
  }
  return request["dry"].toBool() ? true : later(widget, [chosen] { chosen->trigger(); });
}

QJsonValue listRows(QWidget* widget, const QJsonObject&) {
  const auto* view = qobject_cast<QAbstractItemView*>(widget);
  QJsonArray rows;
  for (int row = 0; row < view->model()->rowCount(); ++row) {
    const QModelIndex index = view->model()->index(row, 0);
    rows << QJsonObject{{"id", index.data(Qt::UserRole).toInt()},
                        {"title", index.data().toString()},
                        {"description", index.data(Qt::AccessibleTextRole).toString()},
                        {"height", view->visualRect(index).height()},
                        {"expanded", view->indexWidget(index) != nullptr},
                        {"selected", view->selectionModel()->isSelected(index)},
                        {"visible", view->viewport()->rect().intersects(view->visualRect(index))}};
  }
  return rows;
}

QJsonValue clickRow(QWidget* widget, const QJsonObject& request) {
  auto* view = qobject_cast<QTableView*>(widget);
  const int row = request["row"].toInt();
  view->scrollTo(view->model()->index(row, 0));
  QRect target = view->visualRect(view->model()->index(row, 0));
  target.setSize({120, 20});
  if (request["restore"].toBool() || request["picture"].toBool())
    QMetaObject::invokeMethod(view, request["picture"].toBool() ? "thumbnail" : "restoreButton",
                              Q_RETURN_ARG(QRect, target), Q_ARG(int, row));
  if (!target.isValid())
    throw std::runtime_error("the row has no such part");
  QTest::mouseClick(view->viewport(), Qt::LeftButton, request["add"].toBool() ? Qt::ControlModifier : Qt::NoModifier,
                    target.center());
  return {};
}

/// The visible controls that stick out of the widget, are squeezed, or have no name for a screen reader.
QJsonValue findFaults(QWidget* widget, const QJsonObject&) {
  QJsonArray faults;
  for (QWidget* child : widget->findChildren<QWidget*>()) {
    const QString name = child->metaObject()->className() + (" " + child->objectName());
    const auto* button = qobject_cast<QAbstractButton*>(child);
    if (!child->isVisible() || child->isWindow() || child->parentWidget()->inherits("QLineEdit"))
      continue;
    const bool scrolls = child->parentWidget()->objectName() == "qt_scrollarea_viewport";
    if (child->mapTo(widget, child->rect().topRight()).x() > widget->width() ||
        (!scrolls && child->geometry().bottom() > child->parentWidget()->height()) ||
        (button && child->width() < child->minimumSizeHint().width()))
      faults << "clipped: " + name;
    if (button && button->text().isEmpty() && button->accessibleName().isEmpty())
      faults << "unnamed: " + name;
  }
  return faults;
}

/// Lists in a widget's "paintedTexts" what it showed, however briefly.
class PaintRecorder : public QObject {
public:
  explicit PaintRecorder(QWidget* widget) : QObject(widget) { widget->installEventFilter(this); }

  bool eventFilter(QObject* widget, QEvent* event) override {
    if (event->type() == QEvent::Paint)
      widget->setProperty("paintedTexts", widget->property("paintedTexts").toStringList()
                                              << widget->property("text").toString());
    return false;
  }
};

QJsonValue setTheme(QWidget*, const QJsonObject& request) {
  static const QPalette light = QApplication::palette();
  QPalette dark(QColor(56, 56, 58), QColor(48, 48, 50));
  dark.setColor(QPalette::Base, QColor(32, 32, 34));
  dark.setColor(QPalette::PlaceholderText, QColor(140, 140, 140));
  dark.setColor(QPalette::Highlight, QColor(50, 130, 220));
  QApplication::setPalette(request["dark"].toBool() ? dark : light);
  return {};
}

double millisecondsOf(const std::function<void()>& action) {
  QElapsedTimer timer;
  timer.start();
  action();
  return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

QJsonValue timeScrolling(QWidget* widget, const QJsonObject& request) {
  auto* view = qobject_cast<QTableView*>(widget);
  QJsonArray frames;
  for (int frame = 0; frame < 200; ++frame)
    frames << millisecondsOf([&] {
      view->verticalScrollBar()->setValue(view->verticalScrollBar()->value() - request["pixels"].toInt());
      view->viewport()->repaint();
    });
  return frames;
}

std::map<QString, UndoEntry> operations(RunPython runPython) {
  using Request = const QJsonObject&;
  return {{"python", [=](QWidget*, Request r) { return QString::fromUtf8(runPython(r["code"].toString().toUtf8())); }},
          {"get",
           [](QWidget* w, Request r) { return QJsonValue::fromVariant(w->property(r["name"].toString().toLatin1())); }},
          {"set", [](QWidget* w,
                     Request r) { return w->setProperty(r["name"].toString().toLatin1(), r["value"].toVariant()); }},
          {"invoke",
           [](QWidget* w, Request r) {
             return later(w, [=] { QMetaObject::invokeMethod(w, r["slot"].toString().toLatin1()); });
           }},
          {"click", click},
          {"type", [](QWidget* w, Request r) { return QTest::keyClicks(w, r["text"].toString()), QJsonValue(); }},
          {"press",
           [](QWidget* w, Request r) {
             return w->setFocus(), QTest::keySequence(w, QKeySequence(r["keys"].toString())), QJsonValue();
           }},
          {"centre",
           [](QWidget* w, Request) {
             return QJsonArray{w->mapToGlobal(w->rect().center()).x(), w->mapToGlobal(w->rect().center()).y()};
           }},
          {"grab", [](QWidget* w, Request r) { return w->grab().save(r["file"].toString()); }},
          {"clipboard", [](QWidget*, Request) { return QApplication::clipboard()->text(); }},
          {"resize",
           [](QWidget* w, Request r) { return w->resize(r["width"].toInt(), r["height"].toInt()), QJsonValue(); }},
          {"dock_width",
           [](QWidget* w, Request r) {
             qobject_cast<QMainWindow*>(mainWindow())
                 ->resizeDocks({qobject_cast<QDockWidget*>(w)}, {r["width"].toInt()}, Qt::Horizontal);
             return QJsonValue();
           }},
          {"cell",
           [](QWidget* w, Request r) {
             QAbstractItemModel* model = qobject_cast<QAbstractItemView*>(w)->model();
             return model->setData(model->index(r["row"].toInt(), r["column"].toInt()), r["value"].toVariant(),
                                   r["role"].toInt(Qt::EditRole));
           }},
          {"test_model",
           [](QWidget* w, Request) {
             new QAbstractItemModelTester(qobject_cast<QTableView*>(w)->model(),
                                          QAbstractItemModelTester::FailureReportingMode::Fatal, w);
             return QJsonValue();
           }},
          {"choose_row",
           [](QWidget* w, Request r) {
             auto* view = qobject_cast<QAbstractItemView*>(w);
             return view->setCurrentIndex(view->model()->index(r["row"].toInt(), 0)), QJsonValue();
           }},
          {"time_click",
           [](QWidget* w, Request) {
             return millisecondsOf([=] {
               qobject_cast<QAbstractButton*>(w)->click();
               QApplication::activePopupWidget()->grab();
             });
           }},
          {"time_search",
           [](QWidget* w, Request r) {
             w->findChild<QWidget*>("Search")->setProperty("text", r["text"].toString());
             return millisecondsOf([=] {
               QMetaObject::invokeMethod(w, "refilter");
               w->repaint();
             });
           }},
          {"record_painting", [](QWidget* w, Request) { return new PaintRecorder(w), QJsonValue(); }},
          {"time_scrolling", timeScrolling},
          {"drop", dropFile},
          {"menu", chooseFromMenu},
          {"rows", listRows},
          {"click_row", clickRow},
          {"faults", findFaults},
          {"theme", setTheme}};
}

/// ParaView also pumps events while it renders or runs a step. An analyst can look then, but not act.
void whenAllowed(const QString& operation, QObject* context, const std::function<void()>& serve) {
  if (QStringList{"get", "rows", "centre"}.contains(operation))
    return serve();
  auto* waiter = new QObject(context);
  QObject::connect(QAbstractEventDispatcher::instance(), &QAbstractEventDispatcher::aboutToBlock, waiter, [=] {
    QTimer::singleShot(0, context, serve);
    delete waiter;
  });
}

QJsonObject replyTo(const QJsonObject& request, const UndoEntry& operation) {
  try {
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    return {{"value", operation(find(request["widget"].toString()), request)}};
  } catch (const std::exception& error) {
    return {{"error", error.what()}};
  }
}

} // namespace

extern "C" Q_DECL_EXPORT void startDriver(const char* address, RunPython runPython) {
  auto* server = new QLocalServer(qApp);
  server->listen(address);
  QObject::connect(server, &QLocalServer::newConnection, server, [server, table = operations(runPython)] {
    QLocalSocket* socket = server->nextPendingConnection();
    QObject::connect(socket, &QLocalSocket::readyRead, socket, [socket, table] {
      while (socket->canReadLine()) {
        const QJsonObject request = QJsonDocument::fromJson(socket->readLine()).object();
        const QString name = request["op"].toString();
        whenAllowed(name, socket, [socket, request, operation = table.at(name)] {
          socket->write(QJsonDocument(replyTo(request, operation)).toJson(QJsonDocument::Compact) + "\n");
          socket->flush();
        });
      }
    });
  });
}
