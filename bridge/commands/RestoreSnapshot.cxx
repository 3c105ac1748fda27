#include "bridge/commands/Command.h"
#include "bridge/session/Restorer.h"

namespace pvmcp::commands {
namespace {

struct RestoreSnapshot {
  StepId step = StepId::None;
  Moment moment = Moment::Before;
  MoveOptions options;

  void describe(CommandSpec& spec) {
    spec.name = "restore_snapshot";
    spec.effect = Effect::Restores;
    spec.result = "*move*";
    spec.failureCode = "RESTORE_ERROR";
    // Any number is taken, since one that names no step is a refusal and not an error.
    spec.parameters.add("entry_id", step).required().within(-Parameter::kUnbounded);
    spec.parameters.add("when", moment);
    options.declare(spec.parameters);
  }

  JsonValue run(const Request& request, Restorer& restorer) const {
    return restorer.restore(request, step, moment, options);
  }
};

} // namespace

Command makeRestoreSnapshot() {
  return defineCommand<RestoreSnapshot>();
}

} // namespace pvmcp::commands
