#include "ui/widgets/Theme.h"

#include <QApplication>
#include <QFontDatabase>
#include <QIconEngine>
#include <QPainter>
#include <QtMath>

#include <array>

namespace pvmcp::theme {
namespace {

class SymbolEngine : public QIconEngine {
public:
  SymbolEngine(Symbol symbol, const QColor& color) : symbol_(symbol), color_(color) {}

  QIconEngine* clone() const override { return new SymbolEngine(symbol_, color_); }

  void paint(QPainter* painter, const QRect& box, QIcon::Mode mode, QIcon::State) override {
    const QPalette palette = QApplication::palette();
    const QColor color = color_.isValid() ? color_ : palette.color(QPalette::ButtonText);
    draw(*painter, symbol_, box, mode == QIcon::Disabled ? mixed(color, palette.color(QPalette::Window), 0.7) : color);
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap pixmap(size);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    paint(&painter, pixmap.rect(), mode, state);
    return pixmap;
  }

private:
  Symbol symbol_;
  QColor color_;
};

QPolygonF star() {
  QPolygonF points;
  for (int i = 0; i < 10; ++i)
    points << QPointF(8, 8.5) + QPointF(qSin(i * M_PI / 5), -qCos(i * M_PI / 5)) * (i % 2 == 0 ? 6 : 2.6);
  return points;
}

} // namespace

QColor color(Tone tone, const QPalette& palette) {
  constexpr std::array<int, 5> hues{4, 36, 135, 212, 272};
  const bool isDark = palette.color(QPalette::Base).lightness() < 128;
  return QColor::fromHsv(hues.at(static_cast<std::size_t>(tone)), isDark ? 135 : 215,
                         isDark                ? 235
                         : tone == Tone::Green ? 135
                                               : 190);
}

QColor mixed(const QColor& base, const QColor& other, double share) {
  const auto part = [share](int from, int to) { return qRound(from + (to - from) * share); };
  return {part(base.red(), other.red()), part(base.green(), other.green()), part(base.blue(), other.blue())};
}

QColor faint(const QPalette& palette) {
  return mixed(palette.color(QPalette::Text), palette.color(QPalette::Base), 0.38);
}

QFont fixedFont(const QFont& like) {
  QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  font.setStyleHint(QFont::Monospace);
  if (like.pointSizeF() > 0)
    font.setPointSizeF(like.pointSizeF() * 0.92);
  return font;
}

void draw(QPainter& painter, Symbol symbol, const QRectF& box, const QColor& color) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(box.center());
  const double scale = qMin(box.width(), box.height()) / 16; // All is drawn on a grid of 16.
  painter.scale(symbol == Symbol::Redo ? -scale : scale, scale);
  painter.translate(-8, -8);
  painter.setPen(QPen(color, 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  const bool isFilled = symbol == Symbol::Stopped || symbol == Symbol::Running || symbol == Symbol::Star ||
                        symbol == Symbol::More || symbol == Symbol::Dot;
  painter.setBrush(isFilled ? QBrush(color) : QBrush());
  const auto line = [&](const QVector<QPointF>& points) { painter.drawPolyline(QPolygonF(points)); };
  switch (symbol) {
  case Symbol::Ok:
    line({{3, 8.5}, {6.5, 12}, {13, 4}});
    break;
  case Symbol::Failed:
    line({{4, 4}, {12, 12}});
    line({{12, 4}, {4, 12}});
    break;
  case Symbol::Stopped:
    painter.drawRect(QRectF(4.5, 4.5, 7, 7));
    break;
  case Symbol::Running:
    painter.drawPolygon(QPolygonF(QVector<QPointF>{{5, 4}, {12, 8}, {5, 12}}));
    break;
  case Symbol::Warning:
    line({{8, 2}, {14.5, 13.5}, {1.5, 13.5}, {8, 2}});
    line({{8, 6.5}, {8, 9}});
    painter.drawPoint(QPointF(8, 11.4));
    break;
  case Symbol::Star:
    painter.drawPolygon(star());
    break;
  case Symbol::Eye:
    painter.drawEllipse(QPointF(8, 8), 6.5, 4);
    painter.drawEllipse(QPointF(8, 8), 1.2, 1.2);
    break;
  case Symbol::Hand:
    painter.drawEllipse(QPointF(8, 5), 2.6, 2.6);
    painter.drawArc(QRectF(3, 9.8, 10, 9), 0, 180 * 16);
    break;
  case Symbol::Restore:
    painter.drawArc(QRectF(3, 3, 10.5, 10.5), 205 * 16, 305 * 16);
    line({{3, 2.5}, {3.4, 6}, {6.8, 5.8}});
    break;
  case Symbol::Undo:
  case Symbol::Redo:
    line({{6, 2.5}, {2.5, 6}, {6, 9.5}});
    line({{2.5, 6}, {10, 6}});
    painter.drawArc(QRectF(6.5, 6, 7, 7), -90 * 16, 180 * 16);
    break;
  case Symbol::Filter:
    line({{2.5, 3.5}, {13.5, 3.5}, {9.3, 8.5}, {9.3, 13}, {6.7, 11.8}, {6.7, 8.5}, {2.5, 3.5}});
    break;
  case Symbol::More:
    for (const double x : {3.0, 8.0, 13.0})
      painter.drawEllipse(QPointF(x, 8), 0.7, 0.7);
    break;
  case Symbol::Pause:
    painter.drawRect(QRectF(4.5, 3.5, 1.4, 9));
    painter.drawRect(QRectF(10.1, 3.5, 1.4, 9));
    break;
  case Symbol::Folded:
    line({{6, 4}, {10, 8}, {6, 12}});
    break;
  case Symbol::Unfolded:
    line({{4, 6}, {8, 10}, {12, 6}});
    break;
  case Symbol::Dot:
    painter.drawEllipse(QPointF(8, 8), 4.2, 4.2);
    break;
  }
  painter.restore();
}

QIcon icon(Symbol symbol, const QColor& color) {
  return QIcon(new SymbolEngine(symbol, color));
}

} // namespace pvmcp::theme
