#include "bridge/commands/Command.h"
#include "history/Recipes.h"

namespace pvmcp::commands {
namespace {

struct ListRecipes {
  void describe(CommandSpec& spec) {
    spec.name = "list_recipes";
    spec.effect = Effect::Reads;
    spec.result = "`recipes`";
    spec.failureCode = "HISTORY_ERROR";
  }

  JsonValue run(RecipeBook& book) const {
    JsonValue recipes = JsonValue::array();
    for (const Recipe& recipe : book.all())
      recipes.push_back(toJson(recipe));
    return {{"recipes", recipes}};
  }
};

} // namespace

Command makeListRecipes() {
  return defineCommand<ListRecipes>();
}

} // namespace pvmcp::commands
