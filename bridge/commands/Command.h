#pragma once

#include "bridge/session/Request.h"
#include "bridge/wire/CommandSpec.h"

#include <tuple>

namespace pvmcp {

class CodeRunner;
class DataFiles;
class DocumentationSearch;
class FindingReporter;
class History;
class Inspector;
class Notices;
class RecipeBook;
class Renderer;
class Restorer;
class Reverter;
class Snapshotter;
class StepRunner;
class Timeline;
struct QueryNote;

/// What a command's `run` may take references to, in any order. It gets those that it names, and can reach no others.
///
/// | CodeRunner, Snapshotter, Inspector, Renderer, DataFiles | ParaView itself: bridge/session/Engine.h         |
/// | StepRunner, Restorer, Reverter, Timeline, Notices       | Each in its header in bridge/session             |
/// | History, RecipeBook                                     | history/History.h, history/Recipes.h             |
/// | DocumentationSearch, FindingReporter                    | Each in its header in bridge/guidance            |
/// | const Request                                           | Who sent it, for a command that makes a step     |
/// | QueryNote                                               | For Effect::Inspects: bridge/session/QueryLog.h  |
using Collaborators =
    std::tuple<CodeRunner&, Snapshotter&, Inspector&, Renderer&, DataFiles&, DocumentationSearch&, FindingReporter&,
               History&, RecipeBook&, Timeline&, StepRunner&, Restorer&, Reverter&, Notices&>;

struct Command {
  CommandSpec spec;
  std::function<JsonValue(const Request&, QueryNote&, const Collaborators&)> run;
};

/// Those of bridge/commands/CMakeLists.txt, in its order.
const std::vector<Command>& allCommands();
/// Null if there is none of that name.
const Command* findCommand(const std::string& name);

template <typename Definition, typename... Needs, typename Available>
JsonValue runWithNeeds(const Definition& command, JsonValue (Definition::*run)(Needs...) const,
                       const Available& available) {
  return (command.*run)(std::get<Needs>(available)...);
}

/// Makes a command of a struct whose members are its parameters, and which has:
///
///     void describe(CommandSpec& spec);         // Its name, effect, result, and `spec.parameters.add` for each.
///     JsonValue run(Inspector& inspector) const; // Or any other Collaborators.
template <typename Definition>
Command defineCommand() {
  static Definition defaults;
  Command command;
  defaults.describe(command.spec);
  command.run = [](const Request& request, QueryNote& note, const Collaborators& collaborators) {
    const auto given = withArguments<Definition>(request.params);
    return runWithNeeds(given, &Definition::run, std::tuple_cat(std::tie(request, note), collaborators));
  };
  return command;
}

} // namespace pvmcp
