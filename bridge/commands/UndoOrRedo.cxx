#include "bridge/commands/Command.h"
#include "bridge/session/Restorer.h"

namespace pvmcp::commands {

/// Undo and redo, which differ only in their direction.
template <Direction kDirection>
struct UndoOrRedo {
  std::size_t steps = 1;
  MoveOptions options;

  void describe(CommandSpec& spec) {
    spec.name = kDirection == Direction::Backward ? "undo" : "redo";
    spec.effect = Effect::Restores;
    spec.parameters.add("steps", steps, "How many to undo or redo.").within(1);
    options.declare(spec.parameters);
    spec.parameters.add("keep_camera", options.keepsCamera);
    spec.propose = [this](Proposal& proposal, History& history, Timeline& timeline) {
      const bool isUndo = kDirection == Direction::Backward;
      const std::vector<UndoEntry>& stack = isUndo ? timeline.undoable() : timeline.redoable();
      proposal.title = (isUndo ? "Undo " : "Redo ") + counted(steps, "step");
      for (auto entry = stack.rbegin(); entry != stack.rend() && proposal.details.size() < steps; ++entry) {
        proposal.details.push_back(stepInWords(history, entry->step));
        proposal.reachesBeyondScene = proposal.reachesBeyondScene || entry->isRestoreWithFiles;
      }
      options.propose(proposal);
    };
  }

  MoveResult run(const Request& request, Restorer& restorer) const {
    return restorer.travel(request, kDirection, steps, options);
  }
};

CommandMaker makeUndo = defineCommand<UndoOrRedo<Direction::Backward>>;
CommandMaker makeRedo = defineCommand<UndoOrRedo<Direction::Forward>>;

} // namespace pvmcp::commands
