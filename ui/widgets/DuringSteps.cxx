#include "ui/widgets/DuringSteps.h"

#include <QVariant>
#include <QWidget>

namespace pvmcp {
namespace {

constexpr const char* kInputProperty = "paraViewMcpInputDuringSteps";

} // namespace

void allow(DuringSteps input, QWidget* widget) {
  widget->setProperty(kInputProperty, static_cast<int>(input));
}

DuringSteps allowedIn(const QWidget* widget) {
  for (; widget; widget = widget->parentWidget())
    if (const QVariant input = widget->property(kInputProperty); input.isValid())
      return static_cast<DuringSteps>(input.toInt());
  return DuringSteps::Nothing;
}

} // namespace pvmcp
