#pragma once

#include "ui/widgets/Theme.h"

#include <QWidget>

class QVBoxLayout;

namespace pvmcp {

/// A framed notice.
class Banner : public QWidget {
  Q_OBJECT

public:
  Banner(const char* name, theme::Tone tone);

  void add(QWidget* widget);
  /// In a row, at the right.
  void addButtons(const QList<QWidget*>& buttons);

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  theme::Tone tone_;
  QVBoxLayout* column_;
};

} // namespace pvmcp
