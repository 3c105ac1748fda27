#include "bridge/commands/Proposal.h"

#include "bridge/session/Restorer.h"
#include "history/Recipes.h"
#include "scene/PythonText.h"

namespace pvmcp {
namespace {

std::string stepInWords(History& history, StepId id) {
  const std::optional<Step> step = history.find(id);
  return fmt::format("step #{}{}", id,
                     step ? fmt::format(", “{}” by {}", shortened(step->heading(), 60), step->author) : "");
}

void proposeTravel(Proposal& proposal, const Request& request, History& history, Timeline& timeline) {
  const std::vector<Operation>& operations = request.type == "undo" ? timeline.undoable() : timeline.redoable();
  const std::size_t count = request.params.value("steps", std::size_t{1});
  proposal.title = (request.type == "undo" ? "Undo " : "Redo ") + counted(count, "step");
  for (std::size_t i = 0; i < std::min(count, operations.size()); ++i) {
    const Operation& operation = operations[operations.size() - 1 - i];
    proposal.details.push_back(stepInWords(history, operation.step));
    proposal.reachesBeyondScene = proposal.reachesBeyondScene || operation.isRestoreWithFiles;
  }
}

void proposeRestore(Proposal& proposal, const Request& request, History& history, Timeline& timeline) {
  const auto id = request.params.at("entry_id").get<StepId>();
  const Moment moment = fromWord<Moment>(textOf(request.params, "when")).value_or(Moment::Before);
  proposal.title = fmt::format("Take the scene to {} {}", wordFor(moment), stepInWords(history, id));
  const std::optional<Step> step = history.find(id);
  if (step && member(request.params, "files") == true)
    proposal.details = filesThatRestoringChanges(history, timeline, *step, moment);
}

void proposeWithoutCode(Proposal& proposal, const Request& request, History& history, Timeline& timeline) {
  const JsonValue& params = request.params;
  const auto subject = [&] { return stepInWords(history, params.at("entry_id")); };
  if (request.type == "undo" || request.type == "redo")
    proposeTravel(proposal, request, history, timeline);
  else if (request.type == "restore_snapshot")
    proposeRestore(proposal, request, history, timeline);
  else if (request.type == "revert_step")
    proposal.title = "Take back " + subject() +
                     (member(params, "and_later") == true ? ", and agents' later steps" : "") +
                     (member(params, "whole_request") == true ? ", and the rest of its request" : "");
  else if (request.type == "apply_step")
    proposal.title = "Make the edits of " + subject();
  else if (request.type == kRestoreFile)
    proposal.title = "Put " + textOf(params, "path") + " back as it was before " + subject();
  else if (request.type == "export")
    proposal.title = fmt::format("Export the work as {} to {}", textOf(params, "format"), textOf(params, "path"));
  else if (request.type == "open_data")
    proposal.title = "Open " + (params.at("path").is_string() ? textOf(params, "path") : listed(params["path"], 3));
  else if (request.type == "reset_session")
    proposal.title = "Drop all variables, and begin a new recording";

  proposal.reachesBeyondScene = proposal.reachesBeyondScene || request.type == "export" || request.type == kRestoreFile;
  for (const auto& [flag, words] : {std::pair("files", "Files are put back too."),
                                    {"load_plugins", "Plugins are loaded."},
                                    {"run_code", "Code from a bundle is run."}})
    if (member(params, flag) == true) {
      proposal.details.emplace_back(words);
      proposal.reachesBeyondScene = true;
    }
}

} // namespace

Proposal proposalOf(const Request& request, History& history, Timeline& timeline, CodeRunner& python) {
  const JsonValue& params = request.params;
  Proposal proposal{firstLine(textOf(params, "title")), textOf(params, "request"), textOf(params, "code")};
  if (proposal.request.empty())
    proposal.request = timeline.requestOf(request.caller);
  try {
    if (request.type == "run_recipe") {
      const Recipe recipe = RecipeBook(history.database()).get(textOf(params, "name"));
      proposal.title = "Run the recipe " + recipe.name;
      proposal.code = recipe.code;
    } else if (request.type == "try_variants") {
      proposal.details = {
          fmt::format("It is tried for each {} in {}.", textOf(params, "variable"), dump(member(params, "values")))};
    } else if (request.type != "execute_python") {
      proposal.code.clear();
      proposeWithoutCode(proposal, request, history, timeline);
    }
  } catch (const std::exception& error) {
    proposal.details.push_back("It is likely to be refused: " + std::string(error.what()));
  }
  if (proposal.title.empty())
    proposal.title = proposal.code.empty() ? request.type : "Run code";
  if (!proposal.code.empty())
    proposal.code = assignments(member(params, "arguments")) + proposal.code;
  proposal.riskyLines = python.riskyLinesOf(proposal.code);
  for (const RiskyLine& line : proposal.riskyLines)
    proposal.reachesBeyondScene = proposal.reachesBeyondScene || line.reachesBeyondScene;
  return proposal;
}

} // namespace pvmcp
