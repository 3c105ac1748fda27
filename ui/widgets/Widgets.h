#pragma once

#include "ui/widgets/Theme.h"

#include <QLabel>
#include <QTextEdit>
#include <QToolButton>

#include <functional>

class QDialog;
class QMenu;
class QMessageBox;
class QPushButton;
class QWidget;

/// Small parts that the views share. All show their text as plain text, whoever wrote it.
namespace pvmcp {

inline QString toQt(const std::string& text) {
  return QString::fromStdString(text);
}

/// Selectable text that wraps anywhere and is as tall as it needs, up to a limit.
class TextBlock : public QTextEdit {
  Q_OBJECT

public:
  enum class Style { Prose, Fixed, Python };

  TextBlock(const QString& name, Style style, QWidget* parent = nullptr);

  int heightForWidth(int width) const override;
  QSize sizeHint() const override { return {200, heightForWidth(width())}; }
  QSize minimumSizeHint() const override { return {0, 0}; }
  /// For editing: it fills the room that it gets.
  void makeEditable();
};

/// A heading that folds its content away.
class Section : public QWidget {
  Q_OBJECT

public:
  Section(const QString& title, QWidget* content, bool isOpen = true, QWidget* parent = nullptr);

  QToolButton* heading() const { return heading_; }

private:
  QToolButton* heading_;
};

/// A picture that shrinks to fit.
class PictureLabel : public QWidget {
  Q_OBJECT

public:
  explicit PictureLabel(const std::string& image, QWidget* parent = nullptr);

  int heightForWidth(int width) const override { return fitted(width).height(); }
  QSize sizeHint() const override { return picture_.size(); }

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  QSize fitted(int width) const;

  QPixmap picture_;
};

QLabel* plainLabel(const QString& text = {});
QPushButton* pushButton(const QString& text, const char* objectName, const std::function<void()>& action);
/// A flat button with a text.
QToolButton* linkButton(const QString& text, const char* objectName, const std::function<void()>& action);
QToolButton* iconButton(theme::Symbol symbol, const QString& name, const char* objectName);
/// A menu item with a tool tip that says what it is for.
QAction* addItem(QMenu& menu, const QString& text, const QString& tip, const std::function<void()>& action);
/// In the program that the desktop has for it. Says so if there is none.
void openFile(QWidget* parent, const std::string& path);
/// Gives the button a menu that is filled each time that it opens.
void attachMenu(QToolButton* button, const std::function<void(QMenu&)>& fill);
/// For a menu or a button: cut short, and with no ampersand taken for a shortcut.
QString menuText(const std::string& text);
QString plainToolTip(const QString& text);
/// From JPEG, PNG or SVG; with a size, just large enough to cover that.
QPixmap toPixmap(const std::string& image, const QSize& covering = {});

/// Calls it, and shows what it throws.
void showingFailure(QWidget* parent, const std::function<void()>& action);

/// None of our dialogs is modal, since one that is left open would hold up every agent.
void showDialog(QDialog* dialog);
/// These return at once.
void tell(QWidget* parent, const QString& text, const QString& details);
QMessageBox* ask(QWidget* parent, const QString& question, const QString& details, const QString& verb,
                 const std::function<void()>& agreed);
/// Shows code that came in a bundle, and asks whether it may run.
void askToRunCode(QWidget* parent, const std::string& code, const QString& verb, const std::function<void()>& agreed);
void askText(QWidget* parent, const QString& title, const QString& label, const QString& text,
             const std::function<void(const std::string&)>& entered);
/// Asks where to save if `suggestion` is given, else what to open. What `chosen` throws is shown.
void askFile(QWidget* parent, const QString& title, const QString& suggestion,
             const std::function<void(const std::string&)>& chosen);

/// While a step runs, the pipeline may be half built, so the window takes input only where that cannot reach it.
enum class DuringSteps { Nothing, Scrolling, Everything };

/// It holds for the widget's children too, unless they have their own.
void allow(DuringSteps input, QWidget* widget);
DuringSteps allowedIn(const QWidget* widget);

} // namespace pvmcp
