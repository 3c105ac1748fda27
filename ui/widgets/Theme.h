#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>
#include <QPalette>

/// Colors and symbols, derived from the palette so that they suit light and dark themes alike.
namespace pvmcp::theme {

enum class Tone { Red, Amber, Green, Blue, Violet };
enum class Symbol {
  Ok,
  Failed,
  Stopped,
  Running,
  Warning,
  Star,
  Eye,
  Hand,
  Restore,
  Undo,
  Redo,
  Filter,
  More,
  Dot,
  Pause,
  Folded,
  Unfolded
};

QColor color(Tone tone, const QPalette& palette);
QColor mixed(const QColor& base, const QColor& other, double share);
/// For text of the second rank.
QColor faint(const QPalette& palette);
QFont fixedFont(const QFont& like);

void draw(QPainter& painter, Symbol symbol, const QRectF& box, const QColor& color);
/// Without a color, it follows the application's text color.
QIcon icon(Symbol symbol, const QColor& color = {});

} // namespace pvmcp::theme
