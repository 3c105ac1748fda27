#pragma once

#include "bridge/session/Request.h"
#include "bridge/session/Results.h"
#include "bridge/wire/CommandSpec.h"

#include <tuple>

namespace pvmcp {

class Briefing;
class CodeRunner;
class DocumentationSearch;
class FindingReporter;
class History;
class Inspector;
class Notices;
class RecipeBook;
class Renderer;
class Restorer;
class ResultKeeper;
class Reverter;
class Snapshotter;
class StepRunner;
class Timeline;
struct QueryNote;

/// What a command's `run` may take references to, in any order. It gets those that it names, and can reach no others.
///
/// | CodeRunner, Snapshotter, Inspector, Renderer            | ParaView itself: bridge/session/Engine.h         |
/// | StepRunner, Restorer, Reverter, Timeline, Notices       | Each in its header in bridge/session             |
/// | ResultKeeper                                            | bridge/session/ResultKeeper.h                    |
/// | History, RecipeBook                                     | history/History.h, history/Recipes.h             |
/// | Briefing, DocumentationSearch, FindingReporter          | Each in its header in bridge/guidance            |
/// | const Request                                           | Who sent it, for a command that makes a step     |
/// | QueryNote                                               | For Effect::Inspects: bridge/session/QueryLog.h  |
using Collaborators =
    std::tuple<CodeRunner&, Snapshotter&, Inspector&, Renderer&, DocumentationSearch&, FindingReporter&, History&,
               RecipeBook&, Timeline&, StepRunner&, Restorer&, Reverter&, Notices&, ResultKeeper&, Briefing&>;

struct Command {
  CommandSpec spec;
  std::function<JsonValue(const Request&, QueryNote&, const Collaborators&)> run;
  /// Sets the parameters from a request, and calls the spec's `propose`.
  std::function<void(const JsonValue& params, Proposal&, History&, Timeline&)> propose;
};

using CommandMaker = Command (*)();

/// Those of bridge/commands/CMakeLists.txt, in its order.
const std::vector<Command>& allCommands();
/// Null if there is none of that name.
const Command* findCommand(const std::string& name);

template <typename Definition, typename Result, typename... Needs>
std::vector<Field> resultFieldsOf(Result (Definition::*)(Needs...) const) {
  return fieldsOf<Result>();
}

template <typename Definition, typename Result, typename... Needs, typename Available>
JsonValue runWithNeeds(const Definition& command, Result (Definition::*run)(Needs...) const,
                       const Available& available) {
  return (command.*run)(std::get<Needs>(available)...);
}

/// Makes a command of a struct whose members are its parameters, and which has:
///
///     void describe(CommandSpec& spec);      // Its name, its effect, and `spec.parameters.add` for each.
///     Done run(Inspector& inspector) const;  // Or any other struct with `fields`, and any other Collaborators.
template <typename Definition>
Command defineCommand() {
  static Definition defaults;
  Command command;
  defaults.describe(command.spec);
  if (const Effect effect = command.spec.effect; command.spec.failureCode.empty())
    command.spec.failureCode = effect == Effect::Restores                              ? "RESTORE_ERROR"
                               : effect == Effect::Edits || effect == Effect::Inspects ? "PIPELINE_ERROR"
                                                                                       : "HISTORY_ERROR";
  command.spec.result = resultFieldsOf(&Definition::run);
  command.propose = [](const JsonValue& params, Proposal& proposal, History& history, Timeline& timeline) {
    Definition given;
    CommandSpec spec;
    given.describe(spec);
    spec.parameters.read(params);
    spec.propose(proposal, history, timeline);
  };
  command.run = [](const Request& request, QueryNote& note, const Collaborators& collaborators) {
    const auto given = withArguments<Definition>(request.params);
    return runWithNeeds(given, &Definition::run, std::tuple_cat(std::tie(request, note), collaborators));
  };
  return command;
}

} // namespace pvmcp
