#include "bridge/commands/Merging.h"

namespace pvmcp::commands {

Command makeRevertStep() {
  return defineCommand<Merging<Direction::Backward>>();
}

} // namespace pvmcp::commands
