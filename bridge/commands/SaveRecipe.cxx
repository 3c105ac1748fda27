#include "bridge/commands/Command.h"
#include "history/Recipes.h"

namespace pvmcp::commands {
namespace {

struct SaveRecipe {
  Recipe given;
  JsonValue parameters = JsonValue::array();
  std::optional<std::string> replaces;

  void describe(CommandSpec& spec) {
    spec.name = "save_recipe";
    spec.effect = Effect::AnalystOnly;
    spec.failureCode = "HISTORY_ERROR";
    spec.parameters.add("name", given.name).required();
    spec.parameters.add("description", given.description);
    spec.parameters.add("code", given.code).required();
    spec.parameters.add("parameters", parameters);
    spec.parameters.add("replaces", replaces);
  }

  Done run(const Request& request, RecipeBook& book) const {
    const Recipe recipe = recipeFromJson(request.params); // That knows the rules for recipes, and their formats.
    requireWorkingParameters(recipe);
    if (replaces)
      book.saveInPlaceOf(*replaces, recipe);
    else
      book.save(recipe);
    return {};
  }
};

} // namespace

Command makeSaveRecipe() {
  return defineCommand<SaveRecipe>();
}

} // namespace pvmcp::commands
