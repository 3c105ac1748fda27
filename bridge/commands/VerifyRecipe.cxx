#include "bridge/commands/Command.h"
#include "history/Recipes.h"

namespace pvmcp::commands {
namespace {

struct VerifyRecipe {
  std::string name;
  bool isVerified = true;

  void describe(CommandSpec& spec) {
    spec.name = "verify_recipe";
    spec.effect = Effect::AnalystOnly;
    spec.failureCode = "HISTORY_ERROR";
    spec.parameters.add("name", name).required();
    spec.parameters.add("verified", isVerified);
  }

  Done run(RecipeBook& book) const {
    book.setVerified(name, isVerified);
    return {};
  }
};

} // namespace

Command makeVerifyRecipe() {
  return defineCommand<VerifyRecipe>();
}

} // namespace pvmcp::commands
