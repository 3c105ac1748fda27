#pragma once

#include "history/History.h"

#include <QWidget>

namespace pvmcp {

/// What an expanded row shows below its header.
class StepDetails : public QWidget {
  Q_OBJECT

public:
  StepDetails(History& history, StepId id, const QMargins& margins);

  /// Opens and closes the same sections.
  void foldLike(const StepDetails& other);

Q_SIGNALS:
  void heightChanged();
};

} // namespace pvmcp
