#include "bridge/commands/Command.h"
#include "bridge/session/Restorer.h"

namespace pvmcp::commands {
namespace {

struct Redo {
  std::size_t steps = 1;
  MoveOptions options;

  void describe(CommandSpec& spec) {
    spec.name = "redo";
    spec.effect = Effect::Restores;
    spec.result = "*move*";
    spec.failureCode = "RESTORE_ERROR";
    spec.parameters.add("steps", steps, "How many to undo or redo.").within(1);
    options.declare(spec.parameters);
  }

  JsonValue run(const Request& request, Restorer& restorer) const {
    return restorer.travel(request, Direction::Forward, steps, options);
  }
};

} // namespace

Command makeRedo() {
  return defineCommand<Redo>();
}

} // namespace pvmcp::commands
