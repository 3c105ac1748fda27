#include "bridge/commands/Dispatcher.h"

#include "CommandList.h"
#include "bridge/session/QueryLog.h"

namespace pvmcp {

const std::vector<Command>& allCommands() {
  static const std::vector<Command> commands = listCommands();
  return commands;
}

const Command* findCommand(const std::string& name) {
  for (const Command& command : allCommands())
    if (command.spec.name == name)
      return &command;
  return nullptr;
}

Dispatcher::Dispatcher(Engine& engine, History& history, const Settings& settings, Activity& activity,
                       const std::function<void(const std::string&)>& historyFailed)
    : engine_(engine), settings_(settings), history_(history), activity_(activity), historyFailed_(historyFailed),
      timeline_(history, engine, settings), notices_(historyFailed), findings_(engine, timeline_, settings),
      results_(engine, history, timeline_), steps_(engine, timeline_, activity, notices_, findings_, results_),
      restorer_(engine, engine, history, timeline_, notices_),
      reverter_(engine, engine, history, timeline_, notices_, findings_), recipes_(history.database()),
      documentation_(engine, history.database()),
      collaborators_(engine, engine, engine, engine, documentation_, findings_, history, recipes_, timeline_, steps_,
                     restorer_, reverter_, notices_, results_, briefing_) {
  briefing_.delivered = [this](StepId id, const Caller& caller) {
    notices_.tryStoring([&] {
      if (std::optional<Step> note = history_.find(id)) {
        std::get<EditDetails>(note->details).deliveredTo = caller.name;
        history_.updatePayload(*note);
        history_.announce(id);
      }
    });
  };
  timeline_.stepBegan = [&activity](const Step& step) { activity.setStep(step.id); };
  timeline_.stepEnded = [this, &engine](const Step& step, const Caller& caller) {
    notices_.tryStoring([&] { results_.observe(step); });
    findings_.observe(step, step.effects.changes);
    const bool hasPointed = caller.isAnalyst && anyOf(step.effects.changes, &Change::isOfSelection);
    briefing_.observe(step, caller, timeline_.line(), hasPointed ? engine.selections() : JsonValue());
  };
}

Strings Dispatcher::capabilities() {
  Strings names;
  for (const Command& command : allCommands())
    if (command.spec.effect != Effect::AnalystOnly)
      names.push_back(command.spec.name);
  std::sort(names.begin(), names.end());
  names.insert(names.begin(), {"ping", "status", "cancel"});
  return names;
}

void Dispatcher::authorise(const Request& request, Effect effect) const {
  const char* reason = nullptr;
  if (effect == Effect::AnalystOnly)
    reason = "only the analyst can do this, in the MCP panel";
  else if (settings_.agents == AgentPolicy::Paused)
    reason = "the analyst has paused agents";
  else if (settings_.agents == AgentPolicy::ReadOnly && !isReadOnly(effect))
    reason = "the analyst has made agents read-only";
  else if (!settings_.agentsMayRestore && effect == Effect::Restores)
    reason = "the analyst does not let agents restore, undo or redo";
  if (reason && !request.caller.isAnalyst)
    throw WireError("NOT_ALLOWED", reason);
}

bool Dispatcher::mayDisturbAnalyst(const Request& request) {
  const Command* command = findCommand(request.type);
  const Effect effect = command ? command->spec.effectOf(request.params) : Effect::Reads;
  return !request.caller.isAnalyst && (!request.decision || request.decision->isApproved) &&
         (effect == Effect::Edits || effect == Effect::Restores);
}

bool Dispatcher::needsApproval(const Request& request) {
  if (!mayDisturbAnalyst(request) ||
      (findCommand(request.type)->spec.effect == Effect::Restores && !settings_.agentsMayRestore))
    return false;
  return settings_.agents == AgentPolicy::Approve ||
         (settings_.agents == AgentPolicy::ApproveEffects && proposalOf(request).reachesBeyondScene);
}

Proposal Dispatcher::proposalOf(const Request& request) {
  Proposal proposal;
  try {
    findCommand(request.type)->propose(request.params, proposal, history_, timeline_);
    proposal.riskyLines = engine_.riskyLinesOf(proposal.code);
  } catch (const std::exception& error) {
    proposal.details.push_back("It is likely to be refused: " + std::string(error.what()));
  }
  if (proposal.title.empty())
    proposal.title = proposal.code.empty() ? request.type : "Run code";
  if (proposal.request.empty())
    proposal.request = timeline_.requestOf(request.caller);
  for (const RiskyLine& line : proposal.riskyLines)
    proposal.reachesBeyondScene = proposal.reachesBeyondScene || line.reachesBeyondScene;
  return proposal;
}

void Dispatcher::recordAsDeclined(const Request& request, const std::string& refusal) {
  const Proposal proposal = proposalOf(request);
  timeline_.noteRequest(request.caller, proposal.request);
  const Snapshot now = timeline_.recordManualEdits().snapshot;
  Step planned;
  planned.code = proposal.code;
  planned.details.emplace<EditDetails>().isDeclined = true;
  StepTransaction transaction(timeline_, request, shortened(proposal.title, 200), now, std::move(planned));
  transaction.step().status = StepStatus::Cancelled;
  transaction.step().error = refusal;
  notices_.reportUnsaved(transaction.commit(now, {}));
}

JsonValue Dispatcher::run(const Command& command, const Request& request) {
  const Effect effect = command.spec.effectOf(request.params);
  const auto invoke = [&](QueryNote& note) { return command.run(request, note, collaborators_); };
  QueryNote unlogged;
  notices_.take(); // Those of a command that failed.
  if (!request.wait.empty())
    notices_.add(request.wait);
  if (settings_.agents == AgentPolicy::ApproveEffects && !request.caller.isAnalyst && !request.decision &&
      !request.background)
    activity_.requireConsent(request); // For what its code does not show.
  JsonValue result =
      effect == Effect::Inspects ? runAsQueryStep(timeline_, notices_, results_, request, invoke) : invoke(unlogged);

  auto extras = result.get<Extras>();
  if (command.spec.usesData())
    append(extras.hints, engine_.describeChangedFiles(effect == Effect::Inspects ? textOf(result, "source") : ""));
  if ((effect == Effect::Edits || effect == Effect::Restores) && extras.step != StepId::None)
    if (const std::string warning = briefing_.circleWarning(request.caller); !warning.empty())
      extras.hints.push_back(warning);
  if (!request.caller.isAnalyst && command.spec.usesData() && request.type != kGetResults)
    notices_.tryStoring([&] {
      if (const std::string news = results_.takeNews(request.caller); !news.empty())
        notices_.add(news);
    });
  append(extras.notices, notices_.take());
  if (!request.caller.isAnalyst)
    append(extras.notices, briefing_.notices(request.caller));
  writeFields(result, extras);
  return result;
}

JsonValue Dispatcher::handle(const Request& request, Turn turn) {
  const Command* command = findCommand(request.type);
  if (!command)
    return errorReply("UNKNOWN_COMMAND", fmt::format("unknown command '{}'; there are: {}", shortened(request.type, 60),
                                                     join(capabilities(), ", ")));
  try {
    if (request.decision && !request.decision->isApproved) {
      notices_.tryStoring([&] { recordAsDeclined(request, request.decision->refusal()); });
      return errorReply("NOT_ALLOWED", request.decision->refusal());
    }
    if (!request.background) // What was allowed to start is allowed to be recorded.
      authorise(request, command->spec.effectOf(request.params));
    command->spec.parameters.refuseUnknown(request.params, request.type);
    QueryNote unlogged;
    return successReply(turn == Turn::Own ? run(*command, request) : command->run(request, unlogged, collaborators_));
  } catch (const WireError& error) {
    return errorReply(error.code, error.what());
  } catch (const QueryStopped& error) {
    return errorReply("CANCELLED", error.what());
  } catch (const HistoryError& error) {
    historyFailed_(error.what());
    return errorReply("HISTORY_ERROR", "nothing was done, because the history failed: " + std::string(error.what()));
  } catch (const std::invalid_argument& error) {
    return errorReply("INVALID_PARAMS", error.what());
  } catch (const std::exception& error) {
    return errorReply(command->spec.failureCode, error.what());
  }
}

} // namespace pvmcp
