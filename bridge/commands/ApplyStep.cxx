#include "bridge/commands/Merging.h"

namespace pvmcp::commands {

Command makeApplyStep() {
  return defineCommand<Merging<Direction::Forward>>();
}

} // namespace pvmcp::commands
