#pragma once

#include "history/History.h"

#include <QDialogButtonBox>

class QDialog;
class QVBoxLayout;

namespace pvmcp {

/// Titles the dialog, makes it delete itself, and gives its layout, which ends with the buttons.
QVBoxLayout* setUpDialog(QDialog* dialog, const QString& title, QDialogButtonBox* buttons);

/// The two pictures side by side, above the differences.
void showComparison(QWidget* parent, History& history, StepId from, StepId to, const Strings& differences);
/// A trial and those that were tried with it, side by side. A click on one adopts it.
void showVariants(QWidget* parent, History& history, const Step& trial, const std::function<void(StepId)>& adopt);

void askCode(QWidget* parent, const QString& code, const std::function<void(const std::string&)>& run);

} // namespace pvmcp
