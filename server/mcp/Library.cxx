#include "server/mcp/Library.h"

#include "bridge/wire/Instances.h"
#include "common/Files.h"
#include "history/HistoryEntry.h"
#include "history/Recipes.h"
#include "history/export/Export.h"

#include <charconv>

namespace pvmcp {
namespace {

constexpr const char* kReportUri = "paraview://report";
constexpr std::string_view kStepUri = "paraview://steps/";
constexpr std::size_t kStepsListed = 25;

/// That of the ParaView which tools would drive, else our own; null if nothing is recorded on this machine.
std::unique_ptr<History> openHistory() {
  std::vector<Instance> instances = runningInstances();
  if (instances.empty())
    instances = instancesWithDefaultHome();
  if (const std::optional<Instance> configured = configuredInstance())
    instances = {*configured};
  const fs::path folder = instances.empty() ? History::folderIn(homeFolder()) : fs::path(instances.front().history);
  return !folder.empty() && fs::exists(folder / "history.db") ? std::make_unique<History>(folder) : nullptr;
}

JsonValue listResources(const JsonValue&) {
  JsonValue resources = JsonValue::array();
  const auto add = [&](const std::string& uri, const std::string& name, const char* type) {
    resources.push_back({{"uri", uri}, {"name", name}, {"mimeType", type}});
  };
  const std::unique_ptr<History> history = openHistory();
  if (!history || history->recordings().empty())
    return {{"resources", resources}};
  add(kReportUri, "Report", "text/html");
  const std::vector<StepId> line = history->line(history->headOf(chooseRecording(*history, RecordingId::None).id));
  for (std::size_t i = line.size() - std::min(line.size(), kStepsListed); i < line.size(); ++i) {
    const Step step = history->step(line[i]);
    add(fmt::format("{}{}", kStepUri, step.id), fmt::format("Step {}: {}", step.id, step.heading()),
        "application/json");
    if (step.picture != Hash::None)
      add(fmt::format("{}{}/picture", kStepUri, step.id), fmt::format("Picture of step {}", step.id), "image/jpeg");
  }
  return {{"resources", resources}};
}

JsonValue listTemplates(const JsonValue&) {
  const std::string step = std::string(kStepUri) + "{id}";
  return {{"resourceTemplates",
           {{{"uriTemplate", step},
             {"name", "A step, with its code, output and changes"},
             {"mimeType", "application/json"}},
            {{"uriTemplate", step + "/picture"}, {"name", "The view after a step"}, {"mimeType", "image/jpeg"}}}}};
}

JsonValue contentOf(History& history, const std::string& uri) {
  if (uri == kReportUri && !history.recordings().empty())
    return {{"mimeType", "text/html"}, {"text", exportHistory(history, {"html"}).content}};
  if (!startsWith(uri, kStepUri))
    return nullptr;
  std::int64_t id = 0;
  const std::string part = std::from_chars(uri.c_str() + kStepUri.size(), uri.c_str() + uri.size(), id).ptr;
  const std::optional<Step> step = history.find(StepId{id});
  if (step && part.empty())
    return {{"mimeType", "application/json"}, {"text", dump(entryOf(*step))}};
  const std::string picture = step && part == "/picture" ? history.picture(step->picture) : "";
  return picture.empty() ? JsonValue()
                         : JsonValue{{"mimeType", startsWith(picture, "\x89PNG") ? "image/png" : "image/jpeg"},
                                     {"blob", toBase64(picture)}};
}

JsonValue readResource(const JsonValue& params) {
  const std::string uri = textOf(params, "uri");
  const std::unique_ptr<History> history = openHistory();
  JsonValue content = history ? contentOf(*history, uri) : JsonValue();
  if (content.is_null())
    throw NotFound("there is no resource '" + shortened(uri, 200) + "'");
  content["uri"] = uri;
  return {{"contents", JsonValue::array({content})}};
}

JsonValue listPrompts(const JsonValue&) {
  JsonValue prompts = JsonValue::array();
  const std::unique_ptr<History> history = openHistory();
  for (const Recipe& recipe : history ? RecipeBook(history->database()).all() : std::vector<Recipe>()) {
    JsonValue arguments = JsonValue::array();
    for (const RecipeParameter& parameter : recipe.parameters)
      arguments.push_back(
          {{"name", parameter.name},
           {"description",
            trimmed(parameter.description + (parameter.fallback ? " Default: " + dump(*parameter.fallback) : ""))},
           {"required", !parameter.fallback}});
    prompts.push_back({{"name", recipe.name}, {"description", recipe.description}, {"arguments", arguments}});
  }
  return {{"prompts", prompts}};
}

JsonValue getPrompt(const JsonValue& params) {
  const std::unique_ptr<History> history = openHistory();
  if (!history)
    throw std::invalid_argument("there are no recipes");
  const Recipe recipe = RecipeBook(history->database()).get(textOf(params, "name"));
  JsonValue arguments = member(params, "arguments").is_null() ? JsonValue::object() : params["arguments"];
  for (const RecipeParameter& parameter : recipe.parameters) // A prompt's arguments are all text.
    if (const std::string text = textOf(arguments, parameter.name);
        parameter.kind == "value" && JsonValue::accept(text))
      arguments[parameter.name] = parseUntrusted(text);
  const JsonValue call{{"name", recipe.name}, {"arguments", bindArguments(recipe, arguments)}};
  const std::string text = "Run my ParaView recipe, and tell me what it shows: call run_recipe with " + dump(call);
  return {{"description", recipe.description},
          {"messages", JsonValue::array({{{"role", "user"}, {"content", {{"type", "text"}, {"text", text}}}}})}};
}

} // namespace

Methods makeLibrary(bool hasRecipes) {
  Methods methods{
      {"resources/list", listResources}, {"resources/templates/list", listTemplates}, {"resources/read", readResource}};
  if (hasRecipes)
    methods.insert({{"prompts/list", listPrompts}, {"prompts/get", getPrompt}});
  return methods;
}

} // namespace pvmcp
