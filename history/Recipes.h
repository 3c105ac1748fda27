#pragma once

#include "common/Json.h"
#include "history/Database.h"
#include "history/StepPayload.h"

namespace pvmcp {

constexpr int kRecipeFormat = 1;

/// A Python variable that is set before a recipe runs.
struct RecipeParameter {
  std::string name;
  std::string kind; ///< file, array or value.
  std::optional<JsonValue> fallback;
  std::string description;
  JsonValue stored = JsonValue::object(); ///< As it was given, so that members which we do not know are kept.
};
using RecipeParameters = std::vector<RecipeParameter>;

void to_json(JsonValue& json, const RecipeParameter& parameter);
void from_json(const JsonValue& json, RecipeParameter& parameter);

/// Code that worked, kept under a name.
struct Recipe {
  std::string name;
  std::string description;
  std::string code;
  RecipeParameters parameters;
  std::int64_t runs = 0;
  std::int64_t successes = 0;
  bool verified = false;

  /// The form that is listed, and written to a file.
  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    int format = kRecipeFormat;
    visit("format", format);
    visit("name", self.name, kAlways);
    visit("description", self.description, kAlways);
    visit("code", self.code, kAlways);
    visit("parameters", self.parameters, kAlways);
    visit("runs", self.runs, kAlways);
    visit("successes", self.successes, kAlways);
    visit("verified", self.verified, kAlways);
  }
};

/// Reads what can be shared: counts and the verified mark are earned here, and never imported.
/// Throws std::invalid_argument, naming the fault.
Recipe recipeFromJson(const JsonValue& json);

/// The code, with each literal that equals a parameter's default replaced by the parameter's name.
std::string parameterised(const std::string& code, const RecipeParameters& parameters);
/// Throws std::invalid_argument for a parameter that the code does not use, or overwrites.
void requireWorkingParameters(const Recipe& recipe);

class History;
/// The code of the steps that worked, with that of the steps which they rest on. Edits by hand become code too.
/// Throws std::invalid_argument if there is none, or a needed step is gone.
Recipe draftRecipe(History& history, const std::vector<StepId>& steps);

/// A value for each parameter. Throws std::invalid_argument for unknown, missing or mistyped arguments.
JsonValue bindArguments(const Recipe& recipe, const JsonValue& arguments);

class RecipeBook {
public:
  explicit RecipeBook(Database& database) : database_(database) {}

  /// Replaces a recipe of the same name.
  void save(const Recipe& recipe);
  /// Replaces that one, if any. Throws std::invalid_argument if the new name is another recipe's.
  void saveInPlaceOf(const std::string& formerName, Recipe recipe);
  std::vector<Recipe> all();
  /// These throw std::invalid_argument for an unknown name.
  Recipe get(const std::string& name);
  void remove(const std::string& name);
  void setVerified(const std::string& name, bool verified);
  void countRun(const std::string& name, bool succeeded);

private:
  Database& database_;
};

} // namespace pvmcp
