#pragma once

#include "bridge/commands/Command.h"
#include "bridge/session/Restorer.h"

namespace pvmcp::commands {

/// Undo and redo, which differ only in their direction.
template <Direction kDirection>
struct Travel {
  std::size_t steps = 1;
  MoveOptions options;

  void describe(CommandSpec& spec) {
    spec.name = kDirection == Direction::Backward ? "undo" : "redo";
    spec.effect = Effect::Restores;
    spec.result = "*move*";
    spec.failureCode = "RESTORE_ERROR";
    spec.parameters.add("steps", steps, "How many to undo or redo.").within(1);
    options.declare(spec.parameters);
    spec.parameters.add("keep_camera", options.keepsCamera);
  }

  JsonValue run(const Request& request, Restorer& restorer) const {
    return restorer.travel(request, kDirection, steps, options);
  }
};

} // namespace pvmcp::commands
