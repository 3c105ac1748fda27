#pragma once

#include "history/OutsideEffects.h"
#include "ui/widgets/Theme.h"

#include <QPainter>
#include <QStyleOptionViewItem>

/// The parts that the rows of steps and the headings of requests share.
namespace pvmcp::rows {

constexpr int kPadding = 5;

/// Where the text is too long, its paths are cut first, and keep their file names.
inline void drawElided(QPainter& painter, const QRect& box, const QFont& font, const QColor& color,
                       const QString& text) {
  painter.setFont(font);
  painter.setPen(color);
  const QFontMetrics metrics = painter.fontMetrics();
  const bool hasLongPath = text.contains('/') && metrics.horizontalAdvance(text) > box.width();
  painter.drawText(box, Qt::AlignVCenter | Qt::TextSingleLine,
                   metrics.elidedText(hasLongPath ? QString::fromStdString(withShortPaths(text.toStdString())) : text,
                                      Qt::ElideRight, box.width()));
}

/// Draws a symbol at one end of the line, and takes its room from it.
inline void drawMark(QPainter& painter, QRect& line, Qt::Edge edge, theme::Symbol symbol, const QColor& color) {
  const int side = line.height();
  theme::draw(painter, symbol, QRect(edge == Qt::LeftEdge ? line.left() : line.right() - side, line.top(), side, side),
              color);
  line.adjust(edge == Qt::LeftEdge ? side + 3 : 0, 0, edge == Qt::LeftEdge ? 0 : -side - 3, 0);
}

/// The same for the badges of the effects among these bits of `marksOf`.
inline void drawBadges(QPainter& painter, QRect& line, Qt::Edge edge, const QStyleOptionViewItem& option,
                       unsigned bits) {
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

} // namespace pvmcp::rows
