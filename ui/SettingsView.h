#pragma once

#include "ui/Backend.h"

#include <QWidget>

class QFormLayout;

namespace pvmcp {

/// The settings, each saved as it is changed.
class SettingsView : public QWidget {
  Q_OBJECT

public:
  explicit SettingsView(Backend& backend, QWidget* parent = nullptr);

private:
  using Choices = std::vector<std::pair<const char*, QString>>;

  void addConnection();
  QWidget* makeText(const char* name, std::string Settings::*field);
  QWidget* makeSwitch(const char* name, const QString& text, bool Settings::*field);
  QWidget* makeChoice(const char* name, const Choices& choices, std::string Settings::*field);
  template <typename Number>
  QWidget* makeNumber(const char* name, int most, const QString& unit, const QString& zero, Number Settings::*field);
  QWidget* makeCopyButton();

  Backend& backend_;
  QFormLayout* form_;
};

} // namespace pvmcp
