#include "bridge/commands/CodeOptions.h"
#include "bridge/commands/Command.h"
#include "history/Recipes.h"

namespace pvmcp::commands {

struct RunRecipe {
  std::string name;
  JsonValue arguments = JsonValue::object();
  CodeOptions options;

  void describe(CommandSpec& spec) {
    spec.name = "run_recipe";
    spec.effect = Effect::Edits;
    spec.failureCode = "PYTHON_BRIDGE_ERROR";
    spec.tool = "run_recipe";
    spec.toolDescription = "Run one of the analyst's recipes as a step. search_docs finds them.";
    spec.parameters.add("name", name).required();
    spec.parameters.add("arguments", arguments, "A value for each parameter.");
    options.declare(spec.parameters);
    spec.propose = [this](Proposal& proposal, History& history, Timeline&) {
      const Recipe recipe = RecipeBook(history.database()).get(name);
      options.propose(proposal, recipe.code, arguments);
      proposal.title = "Run the recipe " + recipe.name;
    };
  }

  StepResult run(const Request& request, StepRunner& steps, RecipeBook& book, Notices& notices) const {
    const Recipe recipe = book.get(name);
    CodeRun run = options.appliedTo({recipe.code, recipe.name, bindArguments(recipe, arguments)});
    run.isRecipe = true;
    StepResult result = steps.execute(request, run);
    notices.tryStoring([&] { book.countRun(recipe.name, result.ok); });
    return result;
  }
};

CommandMaker makeRunRecipe = defineCommand<RunRecipe>;

} // namespace pvmcp::commands
