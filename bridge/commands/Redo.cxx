#include "bridge/commands/Travel.h"

namespace pvmcp::commands {

Command makeRedo() {
  return defineCommand<Travel<Direction::Forward>>();
}

} // namespace pvmcp::commands
