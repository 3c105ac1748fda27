#include "bridge/commands/Command.h"
#include "bridge/session/Restorer.h"

namespace pvmcp::commands {

struct RestoreSnapshot {
  StepId step = StepId::None;
  Moment moment = Moment::Before;
  MoveOptions options;

  void describe(CommandSpec& spec) {
    spec.name = "restore_snapshot";
    spec.effect = Effect::Restores;
    // Any number is taken, since one that names no step is a refusal and not an error.
    spec.parameters.add("entry_id", step).required().within(-Parameter::kUnbounded);
    spec.parameters.add("when", moment);
    options.declare(spec.parameters);
    spec.propose = [this](Proposal& proposal, History& history, Timeline& timeline) {
      proposal.title = fmt::format("Take the scene to {} {}", wordFor(moment), stepInWords(history, step));
      if (const std::optional<Step> found = history.find(step); found && options.putsFilesBack)
        proposal.details = filesThatRestoringChanges(history, timeline, *found, moment);
      options.propose(proposal);
    };
  }

  MoveResult run(const Request& request, Restorer& restorer) const {
    return restorer.restore(request, step, moment, options);
  }
};

CommandMaker makeRestoreSnapshot = defineCommand<RestoreSnapshot>;

} // namespace pvmcp::commands
