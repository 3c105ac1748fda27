#include "bridge/commands/RevertOrApply.h"

namespace pvmcp::commands {

Command makeApplyStep() {
  return defineCommand<RevertOrApply<Direction::Forward>>();
}

} // namespace pvmcp::commands
