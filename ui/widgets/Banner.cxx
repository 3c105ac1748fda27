#include "ui/widgets/Banner.h"

#include <QBoxLayout>
#include <QPainter>

namespace pvmcp {

Banner::Banner(const char* name, theme::Tone tone) : tone_(tone), column_(new QVBoxLayout(this)) {
  setObjectName(name);
  column_->setContentsMargins(6, 6, 6, 6);
  column_->setSpacing(4);
}

void Banner::add(QWidget* widget) {
  QSizePolicy policy = widget->sizePolicy();
  policy.setHorizontalPolicy(QSizePolicy::Ignored); // No long word widens the dock.
  widget->setSizePolicy(policy);
  column_->addWidget(widget);
}

void Banner::addButtons(const QList<QWidget*>& buttons) {
  auto* row = new QHBoxLayout;
  row->addStretch();
  for (QWidget* button : buttons)
    row->addWidget(button);
  column_->addLayout(row);
}

void Banner::paintEvent(QPaintEvent*) {
  const QColor color = theme::color(tone_, palette());
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(color);
  painter.setBrush(theme::mixed(palette().color(QPalette::Window), color, 0.14));
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
}

} // namespace pvmcp
