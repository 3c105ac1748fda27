#pragma once

#include "ui/BridgeModel.h"

#include <QFrame>

class QLabel;
class QToolButton;
class QVBoxLayout;

namespace pvmcp {

/// A label for what `html` makes, in the colors of the palette.
QLabel* markupLabel(const std::string& markup, const QPalette& palette);
/// A figure's thumbnail or a table, as HTML. "" for any other result.
std::string previewMarkup(const ListedResult& listed);

/// One result, with where and when it was measured and its doubts. It opens to show its evidence.
class ResultRow : public QFrame {
  Q_OBJECT

public:
  ResultRow(BridgeModel& bridge, ListedResult listed);

  QToolButton* opener() const { return opener_; }

private:
  QWidget* makeEvidence();
  QLayout* makeButtons();

  BridgeModel& bridge_;
  const ListedResult listed_;
  QToolButton* opener_;
  QWidget* evidence_ = nullptr;
};

} // namespace pvmcp
