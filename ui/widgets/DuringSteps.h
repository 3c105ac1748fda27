#pragma once

class QWidget;

namespace pvmcp {

/// While a step runs, the pipeline may be half built, so the window takes input only where that cannot reach it.
enum class DuringSteps { Nothing, Scrolling, Everything };

/// It holds for the widget's children too, unless they have their own.
void allow(DuringSteps input, QWidget* widget);
DuringSteps allowedIn(const QWidget* widget);

} // namespace pvmcp
