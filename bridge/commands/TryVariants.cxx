#include "bridge/commands/CodeOptions.h"
#include "bridge/commands/Command.h"
#include "bridge/session/Figures.h"
#include "bridge/session/StepRunner.h"
#include "scene/PythonText.h"

namespace pvmcp::commands {
namespace {

constexpr std::size_t kMostVariants = 16;

struct TryVariants {
  CodeRun each;
  std::string variable;
  JsonValue values = JsonValue::array();

  void describe(CommandSpec& spec) {
    spec.name = "try_variants";
    spec.effect = Effect::Edits;
    spec.result = "`screenshot` (one labelled sheet), `variants` (`value`, `entry_id`, `ok`, `error`, `hints`, "
                  "`stdout`), `exact`, `not_restored`";
    spec.failureCode = "PYTHON_BRIDGE_ERROR";
    spec.tool = "try_variants";
    spec.toolDescription =
        "Run code once for each of up to 16 values, and get one labelled sheet of pictures. The scene stays as it was; "
        "adopt a variant with restore's action apply. Programs that it runs and network calls are not taken back.";
    spec.parameters.add("code", each.code).required();
    spec.parameters.add("variable", variable, "The name under which the code gets each value.").required();
    spec.parameters.add("values", values).required();
    spec.parameters.add("title", each.title);
    spec.parameters.add("request", each.request, kRequestAdvice);
    spec.parameters.add("timeout_s", each.timeoutSeconds, "For each.");
  }

  JsonValue run(const Request& request, StepRunner& steps, Renderer& renderer) const {
    if (!isPythonName(variable))
      throw std::invalid_argument("'" + shortened(variable, 60) + "' is not a Python name");
    if (values.empty() || values.size() > kMostVariants)
      throw std::invalid_argument(
          fmt::format("'values' must hold 1 to {} values, not {}", kMostVariants, values.size()));
    const std::shared_ptr<void> offScreen = renderer.holdScreen();
    JsonValue result{{"variants", JsonValue::array()}, {"exact", true}};
    std::vector<Tile> tiles;
    const std::int64_t group = nowMs();
    for (const JsonValue& value : values) {
      const std::string label =
          variable + " = " + shortened(value.is_string() ? value.get<std::string>() : dump(value), 60);
      CodeRun run = each;
      run.arguments = {{variable, value}};
      run.title = each.title.empty() ? "Try " + label : each.title + ": " + label;
      run.trial = {label, group};
      run.wantsScreenshot = true;
      run.isFollowedByATrial = &value != &values.back();
      const JsonValue step = steps.execute(request, run);
      JsonValue& variant = result["variants"].emplace_back(JsonValue{{"value", value}});
      for (const char* field : {"entry_id", "ok", "error", "hints"})
        variant[field] = step[field];
      for (const char* field : {"stdout", "messages", "files_taken_back"})
        setIfAny(variant, field, member(step, field));
      noteLosses(step, result);
      if (step.contains("screenshot"))
        tiles.push_back({label + (step["ok"] == true ? "" : " (failed)"), "",
                         fromBase64(textOf(step["screenshot"], "image_data"))});
      if (step["status"] == wordFor(StepStatus::Cancelled))
        break;
    }
    if (const std::optional<Picture> sheet = renderer.reproduce(tiles))
      result["screenshot"] = toJson(*sheet);
    return result;
  }

  static void noteLosses(const JsonValue& step, JsonValue& result) {
    const auto effects = step.get<StepEffects>();
    result["exact"] = result["exact"] == true && effects.isExact == true;
    for (const std::string& loss : effects.notRestored)
      result["not_restored"].push_back(loss);
    for (const SkippedFile& file : effects.filesSkipped)
      result["not_restored"].push_back(file.path + ": " + file.reason);
  }
};

} // namespace

Command makeTryVariants() {
  return defineCommand<TryVariants>();
}

} // namespace pvmcp::commands
