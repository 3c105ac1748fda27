#include "bridge/commands/Command.h"
#include "history/Recipes.h"

namespace pvmcp::commands {
namespace {

struct DeleteRecipe {
  std::string name;

  void describe(CommandSpec& spec) {
    spec.name = "delete_recipe";
    spec.effect = Effect::AnalystOnly;
    spec.failureCode = "HISTORY_ERROR";
    spec.parameters.add("name", name).required();
  }

  Done run(RecipeBook& book) const {
    book.remove(name);
    return {};
  }
};

} // namespace

Command makeDeleteRecipe() {
  return defineCommand<DeleteRecipe>();
}

} // namespace pvmcp::commands
