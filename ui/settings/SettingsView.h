#pragma once

#include "ui/BridgeModel.h"

#include <QWidget>

class QFormLayout;

namespace pvmcp {

/// The settings, each saved as it is changed.
class SettingsView : public QWidget {
  Q_OBJECT

public:
  explicit SettingsView(BridgeModel& bridge, QWidget* parent = nullptr);

private:
  void addConnection();
  QWidget* makeText(const char* name, std::string Settings::*field);
  QWidget* makeSwitch(const char* name, const QString& text, bool Settings::*field);
  /// With a text for each of the enum's values, in their order.
  template <typename Enum>
  QWidget* makeChoice(const char* name, const QStringList& texts, Enum Settings::*field);
  template <typename Number>
  QWidget* makeNumber(const char* name, int most, const QString& unit, const QString& zero, Number Settings::*field);
  QWidget* makeCopyButton();

  BridgeModel& bridge_;
  QFormLayout* form_;
};

} // namespace pvmcp
