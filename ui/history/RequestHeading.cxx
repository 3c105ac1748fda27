#include "ui/history/RequestHeading.h"

#include "ui/history/RowPainting.h"
#include "ui/widgets/Widgets.h"

namespace pvmcp {
namespace {

constexpr int kMostLinesOfValues = 4;
constexpr int kLinesOfAFigure = 4;

} // namespace

RequestHeading::RequestHeading(const HistoryModel& model, int row, const QFontMetrics& metrics)
    : model_(model), row_(row), lineHeight_(metrics.height() + 2) {
  for (const ListedResult& one : model.resultsAt(row))
    (one.result.thumbnail.empty() ? values_ : figures_).push_back(&one);
}

int RequestHeading::linesOfValues() const {
  return std::min(static_cast<int>(values_.size()), kMostLinesOfValues);
}

int RequestHeading::height() const {
  return (1 + linesOfValues()) * lineHeight_ + (figures_.empty() ? 0 : kLinesOfAFigure * lineHeight_ + 4) +
         2 * rows::kPadding - 1;
}

void RequestHeading::paint(QPainter& painter, const QStyleOptionViewItem& option, QRect line) const {
  const HistoryModel::Group& group = *model_.groupAt(row_);
  const QColor ink = option.palette.color(QPalette::Text);
  rows::drawMark(painter, line, Qt::LeftEdge, group.isFolded ? theme::Symbol::Folded : theme::Symbol::Unfolded, ink);
  rows::drawBadges(painter, line, Qt::RightEdge, option, group.marks);
  QFont bold = option.font;
  bold.setBold(true);
  rows::drawElided(painter, line, bold, ink, model_.header(row_).request);

  line.setRight(option.rect.right() - rows::kPadding);
  paintValues(painter, option, line);
  paintFigures(painter, option, {line.left(), line.bottom() + 6, line.width(), kLinesOfAFigure * lineHeight_});
}

void RequestHeading::paintValues(QPainter& painter, const QStyleOptionViewItem& option, QRect& line) const {
  const int hidden = static_cast<int>(values_.size()) - linesOfValues();
  for (int i = 0; i < linesOfValues(); ++i) {
    line.translate(0, lineHeight_);
    QRect room = line;
    const ListedResult& one = *values_[static_cast<std::size_t>(i)];
    if (hidden > 0 && i + 1 == linesOfValues())
      return rows::drawElided(painter, room, option.font, theme::faint(option.palette),
                              QObject::tr("%1 more under Results").arg(hidden + 1));
    const bool isDoubtful = !doubtsOf(one.result).empty();
    if (one.needsAttention() || isDoubtful)
      rows::drawMark(painter, room, Qt::LeftEdge, theme::Symbol::Warning,
                     theme::color(theme::Tone::Amber, option.palette));
    rows::drawElided(
        painter, room, option.font, option.palette.color(QPalette::Text),
        toQt(firstLine(inWords(one.result)) + (one.needsAttention() ? " · " + stateInWords(one.state) : "") +
             (isDoubtful ? " · doubtful" : "") + (one.result.place.empty() ? "" : " · " + one.result.place)));
  }
}

void RequestHeading::paintFigures(QPainter& painter, const QStyleOptionViewItem& option, const QRect& strip) const {
  QRect room = strip;
  for (std::size_t i = 0; i < figures_.size(); ++i) {
    const QPixmap picture = model_.thumbnail(figures_[i]->result);
    const QRect box(room.topLeft(), picture.size().scaled(2 * room.height(), room.height(), Qt::KeepAspectRatio));
    if (i > 0 && box.right() > room.right() - (i + 1 < figures_.size() ? 2 * lineHeight_ : 0))
      return rows::drawElided(painter, room, option.font, theme::faint(option.palette),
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
