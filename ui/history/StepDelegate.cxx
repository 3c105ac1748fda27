#include "ui/history/StepDelegate.h"

#include "history/OutsideEffects.h"
#include "history/results/Answer.h"
#include "ui/widgets/Theme.h"
#include "ui/widgets/Widgets.h"

#include <QPainter>
#include <QPainterPath>
#include <QStyleOptionViewItem>
#include <QWidget>

namespace pvmcp {
namespace {

constexpr int kPadding = 5;

/// Where the text is too long, its paths are cut first, and keep their file names.
void drawElided(QPainter& painter, const QRect& box, const QFont& font, const QColor& color, const QString& text) {
  painter.setFont(font);
  painter.setPen(color);
  const QFontMetrics metrics = painter.fontMetrics();
  const bool hasLongPath = text.contains('/') && metrics.horizontalAdvance(text) > box.width();
  painter.drawText(box, Qt::AlignVCenter | Qt::TextSingleLine,
                   metrics.elidedText(hasLongPath ? QString::fromStdString(withShortPaths(text.toStdString())) : text,
                                      Qt::ElideRight, box.width()));
}

/// Draws a symbol at one end of the line, and takes its room from it.
void drawMark(QPainter& painter, QRect& line, Qt::Edge edge, theme::Symbol symbol, const QColor& color) {
  const int side = line.height();
  theme::draw(painter, symbol, QRect(edge == Qt::LeftEdge ? line.left() : line.right() - side, line.top(), side, side),
              color);
  line.adjust(edge == Qt::LeftEdge ? side + 3 : 0, 0, edge == Qt::LeftEdge ? 0 : -side - 3, 0);
}

/// The same for the badges of the effects among these bits of `marksOf`.
void drawBadges(QPainter& painter, QRect& line, Qt::Edge edge, const QStyleOptionViewItem& option, unsigned bits) {
  QFont small = option.font;
  if (small.pointSizeF() > 0)
    small.setPointSizeF(small.pointSizeF() * 0.85);
  painter.setFont(small);
  for (const auto& [kind, text] : {std::pair(EffectKind::File, QObject::tr("files")),
                                   {EffectKind::Process, QObject::tr("program")},
                                   {EffectKind::Network, QObject::tr("network")}}) {
    if ((bits & bitOf(kind)) == 0)
      continue;
    const QColor color =
        theme::color((bits & marks::harmful(kind)) != 0 ? theme::Tone::Amber : theme::Tone::Blue, option.palette);
    const int width = painter.fontMetrics().horizontalAdvance(text) + 10;
    const QRect box(edge == Qt::LeftEdge ? line.left() : line.right() - width, line.top(), width, line.height());
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme::mixed(option.palette.color(QPalette::Base), color, 0.3));
    painter.drawRoundedRect(box, 4, 4);
    painter.setPen(option.palette.color(QPalette::Text));
    painter.drawText(box, Qt::AlignCenter, text);
    line.adjust(edge == Qt::LeftEdge ? width + 4 : 0, 0, edge == Qt::LeftEdge ? 0 : -width - 4, 0);
  }
}

using theme::Symbol;
using theme::Tone;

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
  if (step.isReverted)
    return {Symbol::Undo, theme::faint(palette)};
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
  constexpr unsigned kHarmful =
      marks::harmful(EffectKind::File) | marks::harmful(EffectKind::Process) | marks::harmful(EffectKind::Network);
  return {Symbol::Ok, theme::color((step.marks & kHarmful) != 0 ? Tone::Amber : Tone::Green, palette)};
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

constexpr int kMostLinesOfValues = 4;
constexpr int kLinesOfAFigure = 4;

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
  const HistoryModel::Group* request = model_.groupAt(row);
  if (request ? request->steps == 0 : !model_.header(row).isRestorable)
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

QRect StepDelegate::titleLine(const QStyleOptionViewItem& option, int row) const {
  QRect line = textLine(option.rect, option.fontMetrics, 0, true);
  if (const QRect button = restoreButton(option.rect, option.fontMetrics, row); button.isValid())
    line.setRight(button.left() - 4);
  return line;
}

void StepDelegate::paintStep(QPainter& painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
  const StepHeader step = model_.header(index.row());
  const HistoryModel::Place place = model_.place(index.row());
  const QPalette& palette = option.palette;
  const QColor faint = theme::faint(palette);
  const bool isFolded = model_.foldedCount(index.row()) > 1;
  const bool stands = (place.isOnLine || place.isMove) && !step.isReverted;
  const bool hasPicture = step.picture != Hash::None;
  const auto line = [&](int number) { return textLine(option.rect, option.fontMetrics, number, hasPicture); };

  QRect first = titleLine(option, index.row());
  const auto [symbol, color] = statusOf(step, palette);
  drawMark(painter, first, Qt::LeftEdge, symbol, color);
  if (step.isBookmarked)
    drawMark(painter, first, Qt::RightEdge, Symbol::Star, theme::color(Tone::Amber, palette));
  if (step.hasWarned)
    drawMark(painter, first, Qt::RightEdge, Symbol::Warning, stands ? theme::color(Tone::Amber, palette) : faint);
  const QString number = isFolded ? QString() : QString("#%1 ").arg(numberOf(step.id));
  drawElided(painter, first, option.font, faint, number);
  first.adjust(option.fontMetrics.horizontalAdvance(number), 0, 0, 0);
  drawElided(painter, first, option.font, stands ? palette.color(QPalette::Text) : faint, index.data().toString());

  using Gist = StepHeader::Gist;
  const Gist kind = isFolded ? Gist::Plain : step.gistKind;
  const QString gist = isFolded ? tr("Last: %1").arg(step.title) : step.gist;
  drawElided(painter, line(1), kind == Gist::Output ? theme::fixedFont(option.font) : option.font,
             kind == Gist::Error           ? theme::color(Tone::Red, palette)
             : kind == Gist::OutsideEffect ? theme::color(Tone::Amber, palette)
                                           : faint,
             gist);
  QRect facts = line(gist.isEmpty() ? 1 : 2);
  drawBadges(painter, facts, Qt::LeftEdge, option, step.marks);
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
  if (place.isHeading)
    RequestHeading(model_, index.row(), option.fontMetrics).paint(*painter, option, titleLine(option, index.row()));
  else
    paintStep(*painter, option, index);
  painter->restore();
}

RequestHeading::RequestHeading(const HistoryModel& model, int row, const QFontMetrics& metrics)
    : model_(model), row_(row), lineHeight_(metrics.height() + 2) {
  answer_ = toQt(shortened(answerInWords(model.resultsAt(row)), 400)).simplified();
  for (const ListedResult& one : model.resultsAt(row).results)
    (one.result.thumbnail.empty() ? values_ : figures_).push_back(&one);
}

int RequestHeading::linesOfValues() const {
  constexpr int kLettersInALine = 45;
  return std::min(static_cast<int>(answer_.isEmpty() ? values_.size() : answer_.size() / kLettersInALine + 1),
                  kMostLinesOfValues);
}

int RequestHeading::height() const {
  return (1 + linesOfValues()) * lineHeight_ + (figures_.empty() ? 0 : kLinesOfAFigure * lineHeight_ + 4) +
         2 * kPadding - 1;
}

void RequestHeading::paint(QPainter& painter, const QStyleOptionViewItem& option, QRect line) const {
  const HistoryModel::Group& group = *model_.groupAt(row_);
  const QColor ink = option.palette.color(QPalette::Text);
  drawMark(painter, line, Qt::LeftEdge, group.isFolded ? theme::Symbol::Folded : theme::Symbol::Unfolded, ink);
  drawBadges(painter, line, Qt::RightEdge, option, group.marks);
  QFont bold = option.font;
  bold.setBold(true);
  drawElided(painter, line, bold, ink, model_.header(row_).request);

  line.setRight(option.rect.right() - kPadding);
  paintValues(painter, option, line);
  paintFigures(painter, option, {line.left(), line.bottom() + 6, line.width(), kLinesOfAFigure * lineHeight_});
}

void RequestHeading::paintValues(QPainter& painter, const QStyleOptionViewItem& option, QRect& line) const {
  if (!answer_.isEmpty()) {
    const QRect room(line.left(), line.bottom() + 1, line.width(), linesOfValues() * lineHeight_);
    const int length = linesOfValues() * line.width() * 6 / 7; // Lines end early, between words.
    painter.setFont(option.font);
    painter.setPen(option.palette.color(QPalette::Text));
    painter.drawText(room, Qt::TextWordWrap, option.fontMetrics.elidedText(answer_, Qt::ElideRight, length));
    return line.translate(0, room.height());
  }
  const int hidden = static_cast<int>(values_.size()) - linesOfValues();
  for (int i = 0; i < linesOfValues(); ++i) {
    line.translate(0, lineHeight_);
    QRect room = line;
    const ListedResult& one = *values_[static_cast<std::size_t>(i)];
    if (hidden > 0 && i + 1 == linesOfValues())
      return drawElided(painter, room, option.font, theme::faint(option.palette),
                        QObject::tr("%1 more under Results").arg(hidden + 1));
    const std::string warning = warningAbout(one);
    if (!warning.empty())
      drawMark(painter, room, Qt::LeftEdge, theme::Symbol::Warning, theme::color(theme::Tone::Amber, option.palette));
    drawElided(painter, room, option.font, option.palette.color(QPalette::Text),
               toQt(firstLine(inWords(one.result)) + (warning.empty() ? "" : " · " + warning) +
                    (one.result.place.empty() ? "" : " · " + one.result.place)));
  }
}

void RequestHeading::paintFigures(QPainter& painter, const QStyleOptionViewItem& option, const QRect& strip) const {
  QRect room = strip;
  for (std::size_t i = 0; i < figures_.size(); ++i) {
    const QPixmap picture = model_.thumbnail(figures_[i]->result);
    const QRect box(room.topLeft(), picture.size().scaled(2 * room.height(), room.height(), Qt::KeepAspectRatio));
    if (i > 0 && box.right() > room.right() - (i + 1 < figures_.size() ? 2 * lineHeight_ : 0))
      return drawElided(painter, room, option.font, theme::faint(option.palette),
                        QString("+%1").arg(figures_.size() - i));
    painter.drawPixmap(box, picture);
    if (figures_[i]->needsAttention()) {
      const QRect corner(box.topLeft(), QSize(lineHeight_, lineHeight_));
      painter.fillRect(corner, option.palette.base());
      theme::draw(painter, theme::Symbol::Warning, corner, theme::color(theme::Tone::Amber, option.palette));
    }
    room.setLeft(box.right() + 6);
  }
}

} // namespace pvmcp
