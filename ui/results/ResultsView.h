#pragma once

#include "ui/BridgeModel.h"

#include <QWidget>

class QLabel;
class QMenu;
class QScrollArea;
class QVBoxLayout;

namespace pvmcp {

/// Each request's answer and results, newest first. Its window title is the text for its tab.
class ResultsView : public QWidget {
  Q_OBJECT

public:
  /// Dialogs open over `dialogParent`.
  ResultsView(BridgeModel& bridge, QWidget* dialogParent);

protected:
  bool event(QEvent* event) override;

private:
  void fill();
  void addRequest(QVBoxLayout& column, const RequestResults& request, std::size_t& room);
  void refresh(bool runsImportedCode);
  void fillValueMenu(QMenu& menu);

  BridgeModel& bridge_;
  QScrollArea* scroller_;
  QLabel* remark_;
  std::set<std::pair<RequestKey, std::string>> opened_; ///< The results whose evidence is shown.
  bool isStale_ = true;
};

} // namespace pvmcp
