#pragma once

#include "ui/BridgeModel.h"
#include "ui/widgets/Banner.h"

class QLabel;
class QLineEdit;

namespace pvmcp {

class TextBlock;

/// The request that waits for the analyst's word, while there is one.
class ApprovalBanner : public Banner {
  Q_OBJECT

public:
  explicit ApprovalBanner(BridgeModel& bridge);

private:
  void refresh();
  void present(const CommandQueue::Approval& approval);
  void markRiskyLines(const std::vector<RiskyLine>& lines);
  void decide(bool isApproved);

  BridgeModel& bridge_;
  QLabel* title_;
  TextBlock* details_;
  TextBlock* code_;
  QLineEdit* reason_;
  std::uint64_t ticket_ = 0;
};

} // namespace pvmcp
