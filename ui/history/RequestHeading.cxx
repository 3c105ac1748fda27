#include "ui/history/RequestHeading.h"

#include "history/results/Answer.h"
#include "ui/history/RowPainting.h"
#include "ui/widgets/Widgets.h"

namespace pvmcp {
namespace {

constexpr int kMostLinesOfValues = 4;
constexpr int kLinesOfAFigure = 4;

} // namespace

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
      return rows::drawElided(painter, room, option.font, theme::faint(option.palette),
                              QObject::tr("%1 more under Results").arg(hidden + 1));
    const std::string warning = warningAbout(one);
    if (!warning.empty())
      rows::drawMark(painter, room, Qt::LeftEdge, theme::Symbol::Warning,
                     theme::color(theme::Tone::Amber, option.palette));
    rows::drawElided(painter, room, option.font, option.palette.color(QPalette::Text),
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
