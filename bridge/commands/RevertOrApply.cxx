#include "bridge/commands/Command.h"
#include "bridge/session/Reverter.h"

namespace pvmcp::commands {

/// Revert and apply, which differ in little but their direction.
template <Direction kDirection>
struct RevertOrApply {
  MergeRequest wanted{StepId::None, kDirection};

  void describe(CommandSpec& spec) {
    spec.name = kDirection == Direction::Backward ? "revert_step" : "apply_step";
    spec.effect = Effect::Restores;
    spec.parameters.add("entry_id", wanted.step).required();
    spec.parameters.add("dry_run", wanted.isDryRun, "For revert and apply.");
    if (kDirection == Direction::Backward) {
      spec.parameters.add("and_later", wanted.takesLaterStepsOfAgents,
                          "For revert: also all later steps but the analyst's.");
      spec.parameters.add("whole_request", wanted.takesWholeRequest);
    } else {
      spec.parameters.add("run_code", wanted.runsImportedCode);
    }
    spec.parameters.add("accept_inexact", wanted.restore.acceptsInexact);
    spec.parameters.add("load_plugins", wanted.restore.loadsPlugins);
    spec.propose = [this](Proposal& proposal, History& history, Timeline&) {
      proposal.title = (kDirection == Direction::Backward ? "Take back " : "Make the edits of ") +
                       stepInWords(history, wanted.step) +
                       (wanted.takesLaterStepsOfAgents ? ", and agents' later steps" : "") +
                       (wanted.takesWholeRequest ? ", and the rest of its request" : "");
      MoveOptions{false, {}, wanted.restore, wanted.runsImportedCode}.propose(proposal);
    };
  }

  MoveResult run(const Request& request, Reverter& reverter) const { return reverter.merge(request, wanted); }
};

CommandMaker makeRevertStep = defineCommand<RevertOrApply<Direction::Backward>>;
CommandMaker makeApplyStep = defineCommand<RevertOrApply<Direction::Forward>>;

} // namespace pvmcp::commands
