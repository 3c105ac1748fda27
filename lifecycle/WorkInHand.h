#pragma once

#include <QDeadlineTimer>
#include <QObject>
#include <QPointer>

#include <string>

class QWidget;

namespace pvmcp {

/// Watches for what the analyst has begun and a step could spoil.
class WorkInHand : public QObject {
  Q_OBJECT

public:
  WorkInHand();

  /// What they are in the middle of, or "". Work that they have walked away from holds nothing up.
  std::string describe() const;

protected:
  bool eventFilter(QObject* receiver, QEvent* event) override;

private:
  QPointer<QWidget> typedIn_;
  QDeadlineTimer typingLastsUntil_;
  QDeadlineTimer editingLastsUntil_;
};

} // namespace pvmcp
