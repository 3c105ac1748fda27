#include "bridge/commands/CodeOptions.h"
#include "bridge/commands/Command.h"
#include "bridge/session/Figures.h"
#include "bridge/session/StepRunner.h"
#include "scene/PythonText.h"

namespace pvmcp::commands {

constexpr std::size_t kMostVariants = 16;

struct TryVariants {
  CodeRun each;
  std::string variable;
  JsonValue values = JsonValue::array();

  void describe(CommandSpec& spec) {
    spec.name = "try_variants";
    spec.effect = Effect::Edits;
    spec.failureCode = "PYTHON_BRIDGE_ERROR";
    spec.tool = "try_variants";
    spec.toolDescription =
        "Run code once for each of up to 16 values, and get one labelled sheet of pictures. The scene stays as it was; "
        "adopt a variant with restore's action apply. Programs that it runs and network calls are not taken back.";
    spec.parameters.add("code", each.code).required();
    spec.parameters.add("variable", variable, "Its name in the code.").required();
    spec.parameters.add("values", values).required();
    spec.parameters.add("title", each.title);
    spec.parameters.add("request", each.request, kRequestAdvice);
    spec.parameters.add("timeout_s", each.timeoutSeconds, "For each.");
    spec.propose = [this](Proposal& proposal, History&, Timeline&) {
      proposal = {firstLine(each.title), each.request, each.code};
      proposal.details = {fmt::format("It is tried for each {} in {}.", variable, dump(values))};
    };
  }

  VariantsResult run(const Request& request, StepRunner& steps, Renderer& renderer) const {
    if (!isPythonName(variable))
      throw std::invalid_argument("'" + shortened(variable, 60) + "' is not a Python name");
    if (values.empty() || values.size() > kMostVariants)
      throw std::invalid_argument(
          fmt::format("'values' must hold 1 to {} values, not {}", kMostVariants, values.size()));
    const std::shared_ptr<void> offScreen = renderer.holdScreen();
    VariantsResult result;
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
      result.variants.push_back({value, steps.execute(request, run)});
      const StepResult& step = result.variants.back().result;
      result.isExact = result.isExact && step.effects.isExact == true;
      append(result.notRestored, step.effects.notRestored);
      for (const SkippedFile& file : step.effects.filesSkipped)
        result.notRestored.push_back(file.path + ": " + file.reason);
      if (step.screenshot)
        tiles.push_back({label + (step.ok ? "" : " (failed)"), "", fromBase64(step.screenshot->base64)});
      if (step.status == StepStatus::Cancelled)
        break;
    }
    if (const std::optional<Picture> sheet = renderer.reproduce(tiles))
      result.sheet = encoded(*sheet);
    return result;
  }
};

CommandMaker makeTryVariants = defineCommand<TryVariants>;

} // namespace pvmcp::commands
