#pragma once

#include <QDeadlineTimer>
#include <QObject>
#include <QPointer>

#include <string>

class QWidget;

namespace pvmcp {

/// Watches for what the analyst has begun and a step could spoil.
class UnfinishedEdit : public QObject {
  Q_OBJECT

public:
  UnfinishedEdit();

  /// What they are in the middle of, or "". An edit that they have not touched for a while no longer counts.
  std::string describe() const;

protected:
  bool eventFilter(QObject* receiver, QEvent* event) override;

private:
  QPointer<QWidget> typedIn_;
  QDeadlineTimer typingLastsUntil_;
  QDeadlineTimer editingLastsUntil_;
};

} // namespace pvmcp
