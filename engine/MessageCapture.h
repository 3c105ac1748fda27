#pragma once

#include "history/StepPayload.h"

#include <memory>

namespace pvmcp {

/// Takes VTK's errors and warnings, a server's too, for as long as it lives. They belong to the step that
/// caused them, and so do not open the analyst's Output Messages. Of nested ones, the innermost takes them.
class MessageCapture {
public:
  MessageCapture();
  ~MessageCapture();

  /// Those that differ in their numbers alone are folded into the first.
  Messages messages() const;
  /// What was printed through VTK, such as a server's Python output.
  std::string printed() const;

private:
  struct Internals;
  std::unique_ptr<Internals> internals_;
};

} // namespace pvmcp
