#include "bridge/commands/Travel.h"

namespace pvmcp::commands {

Command makeUndo() {
  return defineCommand<Travel<Direction::Backward>>();
}

} // namespace pvmcp::commands
