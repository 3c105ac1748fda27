#include "ui/history/StepDelegate.h"

#include "ui/widgets/Theme.h"

#include <QPainter>
#include <QPainterPath>
#include <QWidget>

namespace pvmcp {
namespace {

using theme::Symbol;
using theme::Tone;

constexpr int kPadding = 5;
constexpr int kWideRow = 440;

QRect thumbnailBox(const QRect& cell, const QFontMetrics& metrics) {
  // In a narrow row it makes way for the title.
  const int top = cell.top() + kPadding + (cell.width() >= kWideRow ? 1 : metrics.height() + 5);
  const int height = cell.top() + StepDelegate::headerHeight(metrics) - kPadding - top;
  return {cell.right() - kPadding - height * 3 / 2, top, height * 3 / 2, height};
}

QRect textLine(const QRect& cell, const QFontMetrics& metrics, int line, bool besidePicture) {
  const int left = cell.left() + StepDelegate::kGutterWidth;
  // The first line ends alike in all rows, so that their buttons line up.
  const bool isShort = line == 0 ? cell.width() >= kWideRow : besidePicture;
  const int right = (isShort ? thumbnailBox(cell, metrics).left() : cell.right()) - kPadding;
  return {left, cell.top() + kPadding + line * (metrics.height() + 2), right - left, metrics.height()};
}

std::pair<Symbol, QColor> statusOf(const Step& step, const QPalette& palette) {
  if (step.status == StepStatus::Running)
    return {Symbol::Running, theme::color(Tone::Blue, palette)};
  if (step.status == StepStatus::Cancelled || step.status == StepStatus::Timeout)
    return {Symbol::Stopped, theme::color(Tone::Amber, palette)};
  if (step.failed())
    return {Symbol::Failed, theme::color(Tone::Red, palette)};
  if (step.kind() == StepKind::Query)
    return {Symbol::Eye, theme::faint(palette)};
  if (step.kind() == StepKind::Move || step.command == kManualEdit)
    return {step.kind() == StepKind::Move ? Symbol::Restore : Symbol::Hand, theme::color(Tone::Blue, palette)};
  return {Symbol::Ok, theme::color(Tone::Green, palette)};
}

void drawElided(QPainter& painter, const QRect& box, const QFont& font, const QColor& color, const QString& text) {
  painter.setFont(font);
  painter.setPen(color);
  painter.drawText(box, Qt::AlignVCenter | Qt::TextSingleLine,
                   painter.fontMetrics().elidedText(text, Qt::ElideRight, box.width()));
}

/// Draws a symbol at one end of the line, and takes its room from it.
void drawMark(QPainter& painter, QRect& line, Qt::Edge edge, Symbol symbol, const QColor& color) {
  const int side = line.height();
  theme::draw(painter, symbol, QRect(edge == Qt::LeftEdge ? line.left() : line.right() - side, line.top(), side, side),
              color);
  line.adjust(edge == Qt::LeftEdge ? side + 3 : 0, 0, edge == Qt::LeftEdge ? 0 : -side - 3, 0);
}

void drawButton(QPainter& painter, const QRect& box, const QStyleOptionViewItem& option) {
  painter.setPen(theme::mixed(option.palette.color(QPalette::Base), option.palette.color(QPalette::Text), 0.25));
  painter.setBrush(option.palette.button());
  painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
  QRect content = box.adjusted(4, 2, -2, -2);
  drawMark(painter, content, Qt::LeftEdge, Symbol::Restore, option.palette.color(QPalette::ButtonText));
  if (option.rect.width() >= kWideRow)
    drawElided(painter, content, option.font, option.palette.color(QPalette::ButtonText), StepDelegate::tr("Restore"));
}

QString factsOf(const Step& step) {
  const std::string outcome =
      step.status == StepStatus::Running ? wordFor(step.status) : formatDuration(step.durationMs);
  return QString::fromStdString(localTime(step.startedMs, "%H:%M:%S") + " · " + step.author + " · " + outcome + " · " +
                                step.command);
}

} // namespace

int StepDelegate::headerHeight(const QFontMetrics& metrics) {
  return 3 * metrics.height() + 5 + 2 * kPadding;
}

QSize StepDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const {
  return {200, headerHeight(option.fontMetrics)};
}

void StepDelegate::updateEditorGeometry(QWidget* details, const QStyleOptionViewItem& option,
                                        const QModelIndex&) const {
  details->setGeometry(option.rect);
}

QRect StepDelegate::restoreButton(const QRect& cell, const QFontMetrics& metrics, int row) const {
  if (!model_.header(row).isRestorable)
    return {};
  const QRect line = textLine(cell, metrics, 0, true);
  const int width =
      metrics.height() + 7 + (cell.width() >= kWideRow ? metrics.horizontalAdvance(tr("Restore")) + 8 : 0);
  return {line.right() - width + 1, line.top() - 2, width, line.height() + 4};
}

void StepDelegate::paintGutter(QPainter& painter, const QStyleOptionViewItem& option,
                               const HistoryModel::Place& place) const {
  const QColor accent = theme::color(Tone::Blue, option.palette);
  const QColor grey = theme::mixed(theme::faint(option.palette), option.palette.color(QPalette::Base), 0.3);
  const double trunk = option.rect.left() + 8;
  const double side = trunk + 10;
  const double y = option.rect.top() + kPadding + option.fontMetrics.height() / 2.0;
  double earlier = option.rect.top();
  double later = option.rect.bottom() + 1;
  if (model_.isNewestFirst())
    std::swap(earlier, later);
  const auto stroke = [&](bool isDrawn, const QColor& color, QPointF from, QPointF to) {
    QPainterPath path(from);
    const double middle = (from.y() + to.y()) / 2;
    path.cubicTo({from.x(), middle}, {to.x(), middle}, to);
    if (isDrawn && !model_.isFiltered())
      painter.strokePath(path, QPen(color, 2));
  };
  const QPointF node(place.isOnLine ? trunk : side, y);
  stroke(place.branchBefore, grey, {side, earlier}, node);
  stroke(place.branchAfter, grey, node, {side, later});
  stroke(place.lineBefore, accent, {trunk, earlier}, {trunk, y});
  stroke(place.lineAfter, accent, {trunk, y}, {trunk, later});
  if (place.isMove)
    return;
  painter.setPen(QPen(place.isOnLine ? accent : grey, 2));
  painter.setBrush(place.isHead ? accent : option.palette.color(QPalette::Base));
  painter.drawEllipse(node, place.isHead ? 5 : 3, place.isHead ? 5 : 3);
}

void StepDelegate::paintThumbnail(QPainter& painter, const QStyleOptionViewItem& option, Hash picture) const {
  const QRect box = thumbnailBox(option.rect, option.fontMetrics);
  if (!model_.isThumbnailAtHand(picture) && ++thumbnailsAskedFor_ > kThumbnailsPerFrame)
    return painter.fillRect(box, option.palette.window());
  const QPixmap thumbnail = model_.thumbnail(picture);
  QRect part({0, 0}, box.size().scaled(thumbnail.size(), Qt::KeepAspectRatio));
  part.moveCenter(thumbnail.rect().center());
  painter.drawPixmap(box, thumbnail, part);
}

void StepDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
  const HistoryModel::Header header = model_.header(index.row());
  const HistoryModel::Place place = model_.place(index.row());
  const Step& step = header.step;
  const QPalette& palette = option.palette;
  const QColor faint = theme::faint(palette);
  const bool isFolded = model_.foldedCount(index.row()) > 1;

  painter->save();
  QColor background =
      theme::mixed(palette.color(QPalette::Base), theme::color(Tone::Red, palette), step.failed() ? 0.11 : 0);
  background = theme::mixed(background, palette.color(QPalette::Highlight),
                            option.state.testFlag(QStyle::State_Selected) ? 0.18 : 0);
  painter->fillRect(option.rect, background);
  painter->fillRect(QRect(option.rect.left() + kGutterWidth, option.rect.bottom(), option.rect.width(), 1),
                    theme::mixed(background, faint, 0.22));
  painter->setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  paintGutter(*painter, option, place);

  const bool hasPicture = step.picture != Hash::None;
  const auto line = [&](int number) { return textLine(option.rect, option.fontMetrics, number, hasPicture); };
  QRect first = line(0);
  if (const QRect button = restoreButton(option.rect, option.fontMetrics, index.row()); button.isValid()) {
    drawButton(*painter, button, option);
    first.setRight(button.left() - 4);
  }
  const auto [symbol, color] = statusOf(step, palette);
  drawMark(*painter, first, Qt::LeftEdge, symbol, color);
  if (step.bookmarked)
    drawMark(*painter, first, Qt::RightEdge, Symbol::Star, theme::color(Tone::Amber, palette));
  if (step.warned)
    drawMark(*painter, first, Qt::RightEdge, Symbol::Warning, theme::color(Tone::Amber, palette));
  const QString number = isFolded ? QString() : QString("#%1 ").arg(numberOf(step.id));
  drawElided(*painter, first, option.font, faint, number);
  first.adjust(option.fontMetrics.horizontalAdvance(number), 0, 0, 0);
  QFont titleFont = option.font;
  titleFont.setBold(place.isOnLine && step.kind() == StepKind::Edit);
  drawElided(*painter, first, titleFont, place.isOnLine || place.isMove ? palette.color(QPalette::Text) : faint,
             index.data().toString());

  // The second line never repeats the first.
  const bool showsError = !step.error.empty() && (step.code.empty() || step.code == step.title);
  const std::string second = isFolded                                        ? "Last: " + step.title
                             : showsError                                    ? step.error
                             : lowerCase(step.code) == lowerCase(step.title) ? step.out
                                                                             : step.code;
  drawElided(*painter, line(1), step.command == "execute_python" ? theme::fixedFont(option.font) : option.font,
             showsError ? theme::color(Tone::Red, palette) : faint, QString::fromStdString(second));
  drawElided(*painter, line(second.empty() ? 1 : 2), option.font, faint, factsOf(step));

  painter->setOpacity(place.isOnLine || place.isMove ? 1 : 0.55);
  if (hasPicture)
    paintThumbnail(*painter, option, step.picture);
  painter->restore();
}

} // namespace pvmcp
