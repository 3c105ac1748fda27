#include "ui/history/StepDelegate.h"

#include "history/OutsideEffects.h"
#include "ui/widgets/Theme.h"

#include <QPainter>
#include <QPainterPath>
#include <QTextLayout>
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

std::pair<Symbol, QColor> statusOf(const StepHeader& step, const QPalette& palette) {
  if (step.status == StepStatus::Running)
    return {Symbol::Running, theme::color(Tone::Blue, palette)};
  if (step.status == StepStatus::Cancelled || step.status == StepStatus::Timeout)
    return {Symbol::Stopped, theme::color(Tone::Amber, palette)};
  if (step.hasFailed())
    return {Symbol::Failed, theme::color(Tone::Red, palette)};
  if (step.kind == StepKind::Query)
    return {Symbol::Eye, theme::faint(palette)};
  if (step.kind == StepKind::Move || step.isByHand)
    return {step.isByHand ? Symbol::Hand : Symbol::Restore, theme::color(Tone::Blue, palette)};
  return {Symbol::Ok, theme::color(step.harmfulEffects != 0 ? Tone::Amber : Tone::Green, palette)};
}

/// "Contour1.Isos… → 150": of a change, the new value matters most.
QString keepingNewValue(const QFontMetrics& metrics, const QString& text, int width) {
  const auto arrow = text.indexOf(" → ");
  if (arrow < 0 || metrics.horizontalAdvance(text) <= width)
    return metrics.elidedText(text, Qt::ElideRight, width);
  const QString value = metrics.elidedText(text.mid(arrow), Qt::ElideRight, width / 2);
  return metrics.elidedText(text.left(arrow), Qt::ElideRight, width - metrics.horizontalAdvance(value)) + value;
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

/// Draws them at the start of the line, and takes their room from it.
void drawBadges(QPainter& painter, QRect& line, const QStyleOptionViewItem& option, unsigned effects,
                unsigned harmful) {
  QFont small = option.font;
  if (small.pointSizeF() > 0)
    small.setPointSizeF(small.pointSizeF() * 0.85);
  painter.setFont(small);
  for (const auto& [kind, text] : {std::pair(EffectKind::File, StepDelegate::tr("files")),
                                   {EffectKind::Process, StepDelegate::tr("program")},
                                   {EffectKind::Network, StepDelegate::tr("network")}}) {
    if ((effects & bitOf(kind)) == 0)
      continue;
    const QColor color = theme::color((harmful & bitOf(kind)) != 0 ? Tone::Amber : Tone::Blue, option.palette);
    const QRect box(line.topLeft(), QSize(painter.fontMetrics().horizontalAdvance(text) + 10, line.height()));
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme::mixed(option.palette.color(QPalette::Base), color, 0.3));
    painter.drawRoundedRect(box, 4, 4);
    painter.setPen(option.palette.color(QPalette::Text));
    painter.drawText(box, Qt::AlignCenter, text);
    line.setLeft(box.right() + 5);
  }
}

/// How much of the text fits on a line, up to the end of a word.
int lengthOfFirstLine(const QString& text, const QFont& font, int width) {
  QTextLayout layout(text, font);
  layout.beginLayout();
  QTextLine line = layout.createLine();
  line.setLineWidth(width);
  layout.endLayout();
  return line.textLength();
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

QRect StepDelegate::thumbnail(const QRect& cell, const QFontMetrics& metrics, int row) const {
  return model_.groupAt(row) || model_.header(row).picture == Hash::None ? QRect() : thumbnailBox(cell, metrics);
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
  if (place.isMove || place.isHeading)
    return;
  painter.setPen(QPen(place.isOnLine ? accent : grey, 2));
  painter.setBrush(place.isHead ? accent : option.palette.color(QPalette::Base));
  painter.drawEllipse(node, place.isHead ? 5 : 3, place.isHead ? 5 : 3);
}

void StepDelegate::paintThumbnail(QPainter& painter, const QStyleOptionViewItem& option, Hash picture) const {
  const QRect box = thumbnailBox(option.rect, option.fontMetrics);
  if (!model_.isThumbnailLoaded(picture) && ++thumbnailsAskedFor_ > kThumbnailsPerFrame)
    return painter.fillRect(box, option.palette.window());
  const QPixmap thumbnail = model_.thumbnail(picture);
  QRect part({0, 0}, box.size().scaled(thumbnail.size(), Qt::KeepAspectRatio));
  part.moveCenter(thumbnail.rect().center());
  painter.drawPixmap(box, thumbnail, part);
}

void StepDelegate::paintHeading(QPainter& painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
  const HistoryModel::Group& group = *model_.groupAt(index.row());
  const auto line = [&](int number) { return textLine(option.rect, option.fontMetrics, number, false); };
  const QColor ink = option.palette.color(QPalette::Text);
  QRect first = line(0);
  if (const QRect button = restoreButton(option.rect, option.fontMetrics, index.row()); button.isValid())
    first.setRight(button.left() - 4);
  drawMark(painter, first, Qt::LeftEdge, group.isFolded ? Symbol::Folded : Symbol::Unfolded, ink);
  QFont bold = option.font;
  bold.setBold(true);
  const QString text = index.data().toString();
  const int length = lengthOfFirstLine(text, bold, first.width());
  const int indent = first.left() - line(0).left();
  drawElided(painter, first, bold, ink, text.left(length).trimmed());
  drawElided(painter, line(1).adjusted(indent, 0, 0, 0), bold, ink, text.mid(length));
  QRect facts = line(length < text.size() ? 2 : 1).adjusted(indent, 0, 0, 0);
  drawBadges(painter, facts, option, group.effects, 0);
  drawElided(painter, facts, option.font, theme::faint(option.palette),
             group.steps == 1 ? tr("Request · 1 step") : tr("Request · %1 steps").arg(group.steps));
}

void StepDelegate::paintStep(QPainter& painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
  const StepHeader step = model_.header(index.row());
  const HistoryModel::Place place = model_.place(index.row());
  const QPalette& palette = option.palette;
  const QColor faint = theme::faint(palette);
  const bool isFolded = model_.foldedCount(index.row()) > 1;
  const bool stands = place.isOnLine || place.isMove;
  const bool hasPicture = step.picture != Hash::None;
  const auto line = [&](int number) { return textLine(option.rect, option.fontMetrics, number, hasPicture); };

  QRect first = line(0);
  if (const QRect button = restoreButton(option.rect, option.fontMetrics, index.row()); button.isValid())
    first.setRight(button.left() - 4);
  const auto [symbol, color] = statusOf(step, palette);
  drawMark(painter, first, Qt::LeftEdge, symbol, color);
  if (step.isBookmarked)
    drawMark(painter, first, Qt::RightEdge, Symbol::Star, theme::color(Tone::Amber, palette));
  if (step.hasWarned)
    drawMark(painter, first, Qt::RightEdge, Symbol::Warning, theme::color(Tone::Amber, palette));
  const QString number = isFolded ? QString() : QString("#%1 ").arg(numberOf(step.id));
  drawElided(painter, first, option.font, faint, number);
  first.adjust(option.fontMetrics.horizontalAdvance(number), 0, 0, 0);
  drawElided(painter, first, option.font, stands ? palette.color(QPalette::Text) : faint,
             keepingNewValue(option.fontMetrics, index.data().toString(), first.width()));

  using Gist = StepHeader::Gist;
  const Gist kind = isFolded ? Gist::Plain : step.gistKind;
  const QString gist = isFolded ? tr("Last: %1").arg(step.title) : step.gist;
  drawElided(painter, line(1), kind == Gist::Output ? theme::fixedFont(option.font) : option.font,
             kind == Gist::Error           ? theme::color(Tone::Red, palette)
             : kind == Gist::OutsideEffect ? theme::color(Tone::Amber, palette)
                                           : faint,
             gist);
  QRect facts = line(gist.isEmpty() ? 1 : 2);
  drawBadges(painter, facts, option, step.effects, step.harmfulEffects);
  drawElided(painter, facts, option.font, faint, step.facts);

  painter.setOpacity(stands ? 1 : 0.55);
  if (hasPicture)
    paintThumbnail(painter, option, step.picture);
}

void StepDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
  const HistoryModel::Place place = model_.place(index.row());
  const QPalette& palette = option.palette;
  QColor background = palette.color(QPalette::Base);
  if (place.isHeading)
    background = theme::mixed(background, palette.color(QPalette::Text), 0.08);
  else if (model_.header(index.row()).hasFailed())
    background = theme::mixed(background, theme::color(Tone::Red, palette), 0.11);
  if (option.state.testFlag(QStyle::State_Selected))
    background = theme::mixed(background, palette.color(QPalette::Highlight), 0.18);

  painter->save();
  painter->fillRect(option.rect, background);
  painter->fillRect(QRect(option.rect.left() + kGutterWidth, option.rect.bottom(), option.rect.width(), 1),
                    theme::mixed(background, theme::faint(palette), 0.22));
  painter->setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  paintGutter(*painter, option, place);
  if (const QRect button = restoreButton(option.rect, option.fontMetrics, index.row()); button.isValid())
    drawButton(*painter, button, option);
  place.isHeading ? paintHeading(*painter, option, index) : paintStep(*painter, option, index);
  painter->restore();
}

} // namespace pvmcp
