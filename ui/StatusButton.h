#pragma once

#include <QToolButton>

namespace pvmcp {

class Backend;

/// The toolbar's status light. It opens the history in a popup.
class StatusButton : public QToolButton {
  Q_OBJECT

public:
  StatusButton(Backend& backend, QWidget* parent);
  void showPopup();

private:
  Backend& backend_;
  QWidget* popup_ = nullptr;
};

} // namespace pvmcp
