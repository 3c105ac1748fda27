// The commands that keep the book of recipes. RunRecipe runs one.

#include "history/Recipes.h"
#include "bridge/commands/Command.h"

namespace pvmcp::commands {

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
  }

  RecipeList run(RecipeBook& book) const { return {book.all()}; }
};

struct SaveRecipe {
  Recipe given;
  JsonValue parameters = JsonValue::array();
  std::optional<std::string> replaces;

  void describe(CommandSpec& spec) {
    spec.name = "save_recipe";
    spec.effect = Effect::AnalystOnly;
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

struct VerifyRecipe {
  std::string name;
  bool isVerified = true;

  void describe(CommandSpec& spec) {
    spec.name = "verify_recipe";
    spec.effect = Effect::AnalystOnly;
    spec.parameters.add("name", name).required();
    spec.parameters.add("verified", isVerified);
  }

  Done run(RecipeBook& book) const {
    book.setVerified(name, isVerified);
    return {};
  }
};

struct DeleteRecipe {
  std::string name;

  void describe(CommandSpec& spec) {
    spec.name = "delete_recipe";
    spec.effect = Effect::AnalystOnly;
    spec.parameters.add("name", name).required();
  }

  Done run(RecipeBook& book) const {
    book.remove(name);
    return {};
  }
};

CommandMaker makeListRecipes = defineCommand<ListRecipes>;
CommandMaker makeSaveRecipe = defineCommand<SaveRecipe>;
CommandMaker makeVerifyRecipe = defineCommand<VerifyRecipe>;
CommandMaker makeDeleteRecipe = defineCommand<DeleteRecipe>;

} // namespace pvmcp::commands
