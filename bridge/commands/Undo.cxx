#include "bridge/commands/UndoOrRedo.h"

namespace pvmcp::commands {

Command makeUndo() {
  return defineCommand<UndoOrRedo<Direction::Backward>>();
}

} // namespace pvmcp::commands
