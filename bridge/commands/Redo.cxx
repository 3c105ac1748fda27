#include "bridge/commands/UndoOrRedo.h"

namespace pvmcp::commands {

Command makeRedo() {
  return defineCommand<UndoOrRedo<Direction::Forward>>();
}

} // namespace pvmcp::commands
