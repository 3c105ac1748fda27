#include "bridge/commands/Command.h"
#include "history/Recipes.h"

namespace pvmcp::commands {
namespace {

struct RecipeList {
  std::vector<Recipe> recipes;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("recipes", self.recipes, kAlways);
  }
};

struct ListRecipes {
  void describe(CommandSpec& spec) {
    spec.name = "list_recipes";
    spec.effect = Effect::Reads;
    spec.failureCode = "HISTORY_ERROR";
  }

  RecipeList run(RecipeBook& book) const { return {book.all()}; }
};

} // namespace

Command makeListRecipes() {
  return defineCommand<ListRecipes>();
}

} // namespace pvmcp::commands
