#pragma once

#include "common/Text.h"

namespace pvmcp {

/// What the running command has to tell its caller besides its result.
class Notices {
public:
  /// `historyFailed` hears each failure of the history.
  explicit Notices(std::function<void(const std::string&)> historyFailed) : historyFailed_(std::move(historyFailed)) {}

  void add(std::string text) { texts_.push_back(std::move(text)); }
  /// Calls `store`. If the history fails, that becomes a notice instead of undoing work that is done.
  void tryStoring(const std::function<void()>& store);
  /// Adds a notice that a step could not be stored. `cause` comes from StepTransaction; "" adds nothing.
  void reportUnsaved(const std::string& cause);
  Strings take() { return std::exchange(texts_, {}); }

private:
  std::function<void(const std::string&)> historyFailed_;
  Strings texts_;
};

} // namespace pvmcp
