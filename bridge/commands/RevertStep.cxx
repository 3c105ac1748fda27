#include "bridge/commands/RevertOrApply.h"

namespace pvmcp::commands {

Command makeRevertStep() {
  return defineCommand<RevertOrApply<Direction::Backward>>();
}

} // namespace pvmcp::commands
