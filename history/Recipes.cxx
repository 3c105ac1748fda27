#include "history/Recipes.h"

#include "history/History.h"
#include "history/export/Replay.h"
#include "scene/PythonText.h"

namespace pvmcp {
namespace {

void require(bool condition, const std::string& fault) {
  if (!condition)
    throw std::invalid_argument(fault);
}

bool spells(const PythonToken& token, const JsonValue& value) {
  if (token.kind == PythonToken::Number)
    return value.is_number() && JsonValue::parse(token.text, nullptr, false) == value;
  if (token.kind != PythonToken::String || !value.is_string())
    return false;
  const std::string text = value;
  return token.text == "'" + text + "'" || token.text == pythonLiteral(value);
}

/// The chosen steps that worked, and those whose variables they need.
std::map<StepId, Step> withNeededSteps(History& history, const std::vector<StepId>& chosen) {
  std::map<StepId, Step> steps;
  for (std::set<StepId> waiting(chosen.begin(), chosen.end()); !waiting.empty();) {
    const StepId id =
        waiting.extract(std::prev(waiting.end())).value(); // Newest first, since what it needs is earlier.
    const std::optional<Step> step = history.find(id);
    const bool hasWorked = step && step->status == StepStatus::Ok;
    require(hasWorked || holds(chosen, id),
            fmt::format("These steps use a variable of step {}, which failed or has been deleted.", id));
    if (hasWorked && (step->command == kManualEdit || !step->code.empty())) {
      waiting.insert(step->edit().needs.begin(), step->edit().needs.end());
      steps.emplace(id, *step);
    }
  }
  return steps;
}

/// A step that was not chosen brings the later ones that edit its sources, or that may fill its lists.
std::vector<StepId> withLaterEdits(History& history, std::vector<StepId> chosen) {
  const std::map<StepId, Step> steps = withNeededSteps(history, chosen);
  std::set<StepId> brought;
  std::set<std::string> sources;
  for (const StepId id : steps.empty() ? std::vector<StepId>() : history.line(steps.rbegin()->first)) {
    if (id < steps.begin()->first || holds(chosen, id))
      continue;
    const Step step = history.step(id);
    const std::vector<StepId>& needs = step.edit().needs;
    const bool editsThem = anyOf(step.touched, [&](const std::string& name) { return sources.count(name) != 0; });
    const bool mayFillThem = step.out.empty() && step.edit().value.empty() && step.effects.files.empty() &&
                             anyOf(needs, [&](StepId one) { return brought.count(one); });
    if (steps.count(id) == 0 && !editsThem && !mayFillThem)
      continue;
    brought.insert(id);
    sources.insert(step.touched.begin(), step.touched.end());
  }
  chosen.insert(chosen.end(), brought.begin(), brought.end());
  return chosen;
}

/// A line that lets the rest find the sources which a step makes by the names that they had then, or "".
std::string lineNamingSources(History& history, const Step& step) {
  const ScenePtr before = history.snapshots().load(step.before).scene();
  const ScenePtr after = history.snapshots().load(step.after).scene();
  Strings names;
  for (const ProxyKey key : before&& after ? differingKeys(*before, *after) : std::vector<ProxyKey>())
    if (!before->has(key) && after->proxy(key).kind() == ProxyKind::Source)
      names.push_back(dump(after->proxy(key).name()));
  return names.empty() ? "" : "\nrecipe.makes(" + join(names, ", ") + ")";
}

} // namespace

void to_json(JsonValue& json, const RecipeParameter& parameter) {
  json = parameter.stored;
  json.update({{"name", parameter.name}, {"kind", parameter.kind}});
  if (parameter.fallback)
    json["default"] = *parameter.fallback;
}

void from_json(const JsonValue& json, RecipeParameter& parameter) {
  parameter = {textOf(json, "name"), textOf(json, "kind"), std::nullopt, textOf(json, "description"), json};
  if (json.contains("default"))
    parameter.fallback.emplace(member(json, "default"));
}

Recipe recipeFromJson(const JsonValue& json) {
  const JsonValue& format = member(json, "format");
  require(format.is_null() || format == kRecipeFormat,
          "the recipe has format " + dump(format) + "; this version reads format 1");
  Recipe recipe{trimmed(textOf(json, "name")), textOf(json, "description"), textOf(json, "code")};
  require(!recipe.name.empty(), "a recipe needs a name");
  require(!trimmed(recipe.code).empty(), "a recipe needs code");
  const JsonValue& parameters = member(json, "parameters");
  require(parameters.is_null() || parameters.is_array(), "a recipe's parameters must be a list");
  for (const RecipeParameter parameter : parameters) {
    const std::string& name = parameter.name;
    const std::string& kind = parameter.kind;
    require(isPythonName(name), "the parameter name '" + name + "' is not a Python name");
    require(kind == "file" || kind == "array" || kind == "value",
            "the kind of '" + name + "' must be file, array or value");
    require(!anyOf(recipe.parameters, [&](const RecipeParameter& other) { return other.name == name; }),
            "two parameters are named '" + name + "'");
    recipe.parameters.push_back(parameter);
  }
  return recipe;
}

std::string parameterised(const std::string& code, const RecipeParameters& parameters) {
  std::string result;
  for (const PythonToken& token : tokenizePython(code)) {
    const auto parameter = findIf(parameters, [&](const RecipeParameter& candidate) {
      return candidate.fallback && spells(token, *candidate.fallback);
    });
    result += parameter == parameters.end() ? std::string(token.text) : parameter->name;
  }
  return result;
}

void requireWorkingParameters(const Recipe& recipe) {
  for (const RecipeParameter& parameter : recipe.parameters) {
    const std::string& name = parameter.name;
    const bool isUsed = anyOf(tokenizePython(recipe.code), [&](const PythonToken& token) {
      // In an f-string, a name is part of the text.
      return token.kind == PythonToken::Name ? token.text == name
                                             : token.kind == PythonToken::String && contains(token.text, "{" + name);
    });
    require(
        isUsed,
        fmt::format("the parameter '{}' would change nothing: the code has neither that name nor its default", name));
    for (const std::string& line : split(recipe.code, '\n')) {
      const std::string bare = replaced(line, " ", "");
      const Strings mentioned = words(replaced(line, "_", "x"));
      require(!startsWith(line, name) || !startsWith(bare, name + "=") || startsWith(bare, name + "==") ||
                  std::count(mentioned.begin(), mentioned.end(), replaced(name, "_", "x")) > 1,
              fmt::format("the parameter '{}' would be overwritten by the line `{}`", name, shortened(line, 80)));
    }
  }
}

Recipe draftRecipe(History& history, const std::vector<StepId>& chosen) {
  const std::map<StepId, Step> steps = withNeededSteps(history, withLaterEdits(history, chosen));
  require(!steps.empty(), "None of these steps is code that succeeded, or an edit by hand.");
  const bool findsByName = anyOf(steps, [](const auto& step) {
    return step.second.command == kManualEdit || contains(step.second.code, "FindSource") ||
           contains(step.second.code, "post.");
  });
  ReplayWriter writer(history);
  if (findsByName)
    writer.addLine("from paraview_mcp_bridge import recipe\nfrom paraview_mcp_bridge.replay import replay\n");
  for (const auto& [id, step] : steps) {
    writer.skipTo(history.snapshots().load(step.before));
    writer.addLine(findsByName ? lineNamingSources(history, step) : "");
    writer.add(step);
  }
  return {"", "", trimmed(writer.body()) + "\n"};
}

JsonValue bindArguments(const Recipe& recipe, const JsonValue& arguments) {
  JsonValue bound = JsonValue::object();
  const Strings names = mapped(recipe.parameters, &RecipeParameter::name);
  for (const auto& [name, value] : arguments.items())
    require(holds(names, name), recipe.name + " has no parameter '" + name + "'; it takes: " + join(names, ", "));
  for (const RecipeParameter& parameter : recipe.parameters) {
    const std::string& name = parameter.name;
    require(arguments.contains(name) || parameter.fallback, recipe.name + " needs the argument '" + name + "'");
    bound[name] = arguments.contains(name) ? arguments[name] : parameter.fallback.value_or(nullptr);
    require(parameter.kind == "value" || bound[name].is_string(),
            "'" + name + "' must be the name of a " + parameter.kind + ", as a string");
  }
  return bound;
}

void RecipeBook::save(const Recipe& recipe) {
  database_.run("INSERT OR REPLACE INTO recipes VALUES(?, ?, ?, ?, ?, ?, ?)", recipe.name, recipe.description,
                recipe.code, dump(recipe.parameters), recipe.runs, recipe.successes, int{recipe.verified});
}

void RecipeBook::saveInPlaceOf(const std::string& formerName, Recipe recipe) {
  Database::Transaction transaction(database_);
  for (const Recipe& other : all()) {
    require(other.name == formerName || other.name != recipe.name,
            "there is a recipe named '" + recipe.name + "' already");
    // The run counts and the verified mark are kept only if the code is unchanged.
    if (other.name == formerName && other.code == recipe.code)
      std::tie(recipe.runs, recipe.successes, recipe.verified) = std::tie(other.runs, other.successes, other.verified);
  }
  database_.run("DELETE FROM recipes WHERE name = ?", formerName);
  save(recipe);
  transaction.commit();
}

std::vector<Recipe> RecipeBook::all() {
  std::vector<Recipe> recipes;
  for (auto rows = database_.query("SELECT * FROM recipes ORDER BY name"); rows.next();) {
    Recipe& recipe = recipes.emplace_back(Recipe{rows.text(0), rows.text(1), rows.text(2)});
    JsonValue::parse(rows.text(3)).get_to(recipe.parameters);
    recipe.runs = rows.integer(4);
    recipe.successes = rows.integer(5);
    recipe.verified = rows.integer(6) != 0;
  }
  return recipes;
}

Recipe RecipeBook::get(const std::string& name) {
  Strings names;
  for (Recipe& recipe : all()) {
    if (recipe.name == name)
      return std::move(recipe);
    names.push_back(recipe.name);
  }
  throw std::invalid_argument("there is no recipe '" + name + "'; " +
                              (names.empty() ? "none is saved yet" : "there are: " + listed(names, 20)));
}

void RecipeBook::remove(const std::string& name) {
  database_.run("DELETE FROM recipes WHERE name = ?", get(name).name);
}

void RecipeBook::setVerified(const std::string& name, bool verified) {
  database_.run("UPDATE recipes SET verified = ? WHERE name = ?", int{verified}, get(name).name);
}

void RecipeBook::countRun(const std::string& name, bool succeeded) {
  database_.run("UPDATE recipes SET runs = runs + 1, successes = successes + ? WHERE name = ?", int{succeeded}, name);
}

} // namespace pvmcp
