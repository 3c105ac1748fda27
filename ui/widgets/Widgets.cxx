#include "ui/widgets/Widgets.h"

#include "scene/PythonText.h"

#include <QBuffer>
#include <QDesktopServices>
#include <QFileDialog>
#include <QImageReader>
#include <QInputDialog>
#include <QMenu>
#include <QMessageBox>
#include <QPainter>
#include <QPushButton>
#include <QStyleOptionToolButton>
#include <QStylePainter>
#include <QSyntaxHighlighter>
#include <QVBoxLayout>
#include <QVariant>
#include <QWidget>
#include <QtMath>

namespace pvmcp {
namespace {

constexpr int kMostLinesShown = 14;

class PythonHighlighter : public QSyntaxHighlighter {
public:
  explicit PythonHighlighter(QTextEdit* editor) : QSyntaxHighlighter(editor->document()), editor_(editor) {
    editor->installEventFilter(this);
  }

protected:
  bool eventFilter(QObject*, QEvent* event) override {
    if (event->type() == QEvent::PaletteChange)
      rehighlight();
    return false;
  }

  void highlightBlock(const QString& text) override {
    // A line inside a long string is read as if it opened that string itself.
    const std::string opening = previousBlockState() > 0 ? std::string(3, static_cast<char>(previousBlockState())) : "";
    const std::string line = opening + text.toStdString() + "\n";
    int at = -static_cast<int>(opening.size());
    setCurrentBlockState(0);
    for (const PythonToken& token : tokenizePython(line)) {
      const auto length =
          static_cast<int>(QString::fromUtf8(token.text.data(), static_cast<int>(token.text.size())).size());
      if (const QColor color = colorOf(token.kind); color.isValid())
        setFormat(qMax(at, 0), length + qMin(at, 0), color);
      if (token.kind == PythonToken::String && token.text.back() == '\n')
        setCurrentBlockState(token.text[token.text.find_first_of("'\"")]);
      at += length;
    }
  }

private:
  QColor colorOf(PythonToken::Kind kind) const {
    const QPalette palette = editor_->palette();
    switch (kind) {
    case PythonToken::Keyword:
      return theme::color(theme::Tone::Violet, palette);
    case PythonToken::Number:
      return theme::color(theme::Tone::Blue, palette);
    case PythonToken::String:
      return theme::color(theme::Tone::Green, palette);
    case PythonToken::Comment:
      return theme::faint(palette);
    default:
      return {};
    }
  }

  QTextEdit* editor_;
};

/// An arrow and bold text, with no frame. A style sheet could do that, but would not follow the palette.
class Heading : public QToolButton {
public:
  Heading() {
    QFont bold;
    bold.setBold(true);
    setFont(bold);
    setCheckable(true);
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setIconSize({10, 10});
  }

protected:
  void paintEvent(QPaintEvent*) override {
    QStyleOptionToolButton option;
    initStyleOption(&option);
    option.state &= ~(QStyle::State_On | QStyle::State_Sunken);
    option.font.setUnderline(hasFocus() && option.state.testFlag(QStyle::State_KeyboardFocusChange));
    QStylePainter(this).drawControl(QStyle::CE_ToolButtonLabel, option);
  }
};

void growWithWidth(QWidget* widget) {
  QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
  policy.setHeightForWidth(true);
  widget->setSizePolicy(policy);
}

QMessageBox* openBox(QWidget* parent, QMessageBox::Icon icon, const QString& text, const QString& details,
                     QMessageBox::StandardButtons buttons) {
  // The informative text of Qt 5 ignores the text format, so all goes in the main one.
  auto* box = new QMessageBox(icon, QObject::tr("ParaView MCP"), text + "\n\n" + details, buttons, parent);
  box->setTextFormat(Qt::PlainText);
  box->setAttribute(Qt::WA_DeleteOnClose);
  return box;
}

constexpr const char* kInputProperty = "paraViewMcpInputDuringSteps";

} // namespace

TextBlock::TextBlock(const QString& name, Style style, QWidget* parent) : QTextEdit(parent) {
  setObjectName(name);
  setAccessibleName(name);
  setReadOnly(true);
  setAcceptRichText(false);
  setTabChangesFocus(true);
  setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
  growWithWidth(this);
  if (style == Style::Prose) {
    setFrameShape(QFrame::NoFrame);
    viewport()->setAutoFillBackground(false);
    document()->setDocumentMargin(1);
  } else {
    setFont(theme::fixedFont(font()));
  }
  if (style == Style::Python)
    new PythonHighlighter(this);
}

int TextBlock::heightForWidth(int width) const {
  QTextDocument probe;
  probe.setDefaultFont(font());
  probe.setDefaultTextOption(document()->defaultTextOption());
  probe.setDocumentMargin(document()->documentMargin());
  probe.setPlainText(toPlainText().left(4000));
  probe.setTextWidth(width - 2 * frameWidth());
  return qMin(qCeil(probe.size().height()), kMostLinesShown * fontMetrics().lineSpacing()) + 2 * frameWidth();
}

void TextBlock::makeEditable() {
  setReadOnly(false);
  setTextInteractionFlags(Qt::TextEditorInteraction);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

Section::Section(const QString& title, QWidget* content, bool isOpen, QWidget* parent)
    : QWidget(parent), heading_(new Heading) {
  heading_->setObjectName(content->objectName() + "Heading");
  heading_->setText(title);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(2);
  layout->addWidget(heading_);
  layout->addWidget(content, 1);
  layout->addStretch();
  const auto show = [this, content](bool open) {
    heading_->setArrowType(open ? Qt::DownArrow : Qt::RightArrow);
    content->setVisible(open);
  };
  connect(heading_, &QToolButton::toggled, this, show);
  heading_->setChecked(isOpen);
  show(isOpen);
}

PictureLabel::PictureLabel(const std::string& image, QWidget* parent) : QWidget(parent), picture_(toPixmap(image)) {
  setObjectName("Picture");
  setAccessibleName(tr("Picture of the view"));
  growWithWidth(this);
}

QSize PictureLabel::fitted(int width) const {
  return picture_.isNull() ? QSize(width, fontMetrics().height())
                           : picture_.size().scaled(qMin(width, picture_.width()), 300, Qt::KeepAspectRatio);
}

void PictureLabel::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  if (picture_.isNull())
    painter.drawText(rect(), tr("No picture was kept."));
  else
    painter.drawPixmap(QRect({0, 0}, picture_.size().scaled(fitted(width()).boundedTo(size()), Qt::KeepAspectRatio)),
                       picture_);
}

QLabel* plainLabel(const QString& text) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  label->setText(text);
  return label;
}

QPushButton* pushButton(const QString& text, const char* objectName, const std::function<void()>& action) {
  auto* button = new QPushButton(text);
  button->setObjectName(objectName);
  QObject::connect(button, &QPushButton::clicked, button, action);
  return button;
}

QAction* addItem(QMenu& menu, const QString& text, const QString& tip, const std::function<void()>& action) {
  QAction* item = menu.addAction(text, &menu, action);
  item->setToolTip(tip);
  menu.setToolTipsVisible(true);
  return item;
}

void openFile(QWidget* parent, const std::string& path) {
  if (!QFileInfo::exists(toQt(path)))
    tell(parent, QObject::tr("The file is gone."), toQt(path));
  else if (!QDesktopServices::openUrl(QUrl::fromLocalFile(toQt(path))))
    tell(parent, QObject::tr("No program was found to open it."), toQt(path));
}

QString menuText(const std::string& text) {
  return toQt(shortened(text, 60)).replace("&", "&&");
}

void attachMenu(QToolButton* button, const std::function<void(QMenu&)>& fill) {
  auto* menu = new QMenu(button);
  button->setMenu(menu);
  QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, fill] {
    menu->clear();
    qDeleteAll(menu->findChildren<QMenu*>(QString(), Qt::FindDirectChildrenOnly));
    try {
      fill(*menu);
    } catch (const std::exception& error) {
      menu->addAction(menuText(error.what()))->setEnabled(false);
    }
  });
}

QToolButton* linkButton(const QString& text, const char* objectName, const std::function<void()>& action) {
  auto* button = new QToolButton;
  button->setObjectName(objectName);
  button->setText(text);
  button->setAutoRaise(true);
  button->setPopupMode(QToolButton::InstantPopup);
  QObject::connect(button, &QToolButton::clicked, button, action);
  return button;
}

QToolButton* iconButton(theme::Symbol symbol, const QString& name, const char* objectName) {
  QToolButton* button = linkButton({}, objectName, [] {});
  button->setIcon(theme::icon(symbol));
  button->setToolTip(name);
  button->setAccessibleName(name);
  return button;
}

QString plainToolTip(const QString& text) {
  return "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QPixmap toPixmap(const std::string& image, const QSize& covering) {
  QByteArray bytes = QByteArray::fromStdString(image);
  QBuffer buffer(&bytes);
  QImageReader reader(&buffer, startsWith(image, "\x89PNG") ? "png" : startsWith(image, "<svg") ? "svg" : "jpeg");
  if (covering.isValid()) // The decoder then skips most of its work.
    reader.setScaledSize(reader.size().scaled(covering, Qt::KeepAspectRatioByExpanding));
  return QPixmap::fromImage(reader.read());
}

void showingFailure(QWidget* parent, const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    tell(parent, QObject::tr("That could not be done."), toQt(error.what()));
  }
}

void showDialog(QDialog* dialog) {
  dialog->setModal(false);
  allow(DuringSteps::Everything, dialog);
  dialog->show();
}

void tell(QWidget* parent, const QString& text, const QString& details) {
  showDialog(openBox(parent, QMessageBox::Warning, text, details, QMessageBox::Ok));
}

QMessageBox* ask(QWidget* parent, const QString& question, const QString& details, const QString& verb,
                 const std::function<void()>& agreed) {
  QMessageBox* box = openBox(parent, QMessageBox::Question, question, details, QMessageBox::Cancel);
  QPushButton* button = box->addButton(verb, QMessageBox::AcceptRole);
  QObject::connect(button, &QPushButton::clicked, parent, agreed);
  showDialog(box);
  return box;
}

void askToRunCode(QWidget* parent, const std::string& code, const QString& verb, const std::function<void()>& agreed) {
  ask(parent, QObject::tr("This work came in a bundle, and would run code. Run it?"), toQt(headAndTail(code, 1500)),
      verb, agreed)
      ->setDetailedText(toQt(code));
}

void askText(QWidget* parent, const QString& title, const QString& label, const QString& text,
             const std::function<void(const std::string&)>& entered) {
  auto* dialog = new QInputDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(title);
  dialog->setLabelText(label);
  dialog->setTextValue(text);
  dialog->resize(420, dialog->sizeHint().height());
  QObject::connect(dialog, &QInputDialog::textValueSelected, parent,
                   [entered](const QString& value) { entered(value.toStdString()); });
  showDialog(dialog);
}

void askFile(QWidget* parent, const QString& title, const QString& suggestion,
             const std::function<void(const std::string&)>& chosen) {
  auto* dialog = new QFileDialog(parent, title);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(suggestion.isEmpty() ? QFileDialog::AcceptOpen : QFileDialog::AcceptSave);
  dialog->setFileMode(suggestion.isEmpty() ? QFileDialog::ExistingFile : QFileDialog::AnyFile);
  dialog->selectFile(suggestion);
  QObject::connect(dialog, &QFileDialog::fileSelected, parent, [parent, title, chosen](const QString& file) {
    try {
      chosen(file.toStdString());
    } catch (const std::exception& error) {
      tell(parent, QObject::tr("%1 failed.").arg(title), QString::fromUtf8(error.what()));
    }
  });
  showDialog(dialog);
}

void allow(DuringSteps input, QWidget* widget) {
  widget->setProperty(kInputProperty, static_cast<int>(input));
}

DuringSteps allowedIn(const QWidget* widget) {
  for (; widget; widget = widget->parentWidget())
    if (const QVariant input = widget->property(kInputProperty); input.isValid())
      return static_cast<DuringSteps>(input.toInt());
  return DuringSteps::Nothing;
}

} // namespace pvmcp
