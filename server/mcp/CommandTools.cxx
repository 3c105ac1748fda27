#include "server/mcp/CommandTools.h"

#include "bridge/commands/Command.h"
#include "bridge/wire/Protocol.h"
#include "server/mcp/Replies.h"

#include <algorithm>
#include <cmath>

namespace pvmcp {
namespace {

/// How a command's parameters and result are fitted to the limits of MCP hosts.
struct ToolAdapter {
  ParaViewLink::Present present = presentData;
  std::function<void(JsonValue& params)> adapt = [](JsonValue&) {};
};

void limitPicture(JsonValue& params) {
  params["padded"] = !member(params, "width").is_null() && !member(params, "height").is_null();
  int width = 0;
  int height = 0;
  Parameters size;
  size.add("width", width).within(1, limits::kImageSide);
  size.add("height", height).within(1, limits::kImageSide);
  for (const Parameter& parameter : findCommand("capture_screenshot")->spec.parameters.all())
    if (member(params, parameter.name()).is_null())
      params[parameter.name()] = parameter.initialValue();
  size.read(params);
  const double scale = std::min(1.0, kImageSide / static_cast<double>(std::max(width, height)));
  params.update({{"width", std::max(1L, std::lround(width * scale))},
                 {"height", std::max(1L, std::lround(height * scale))},
                 {"max_bytes", kImageBytes}});
}

ToolAdapter adapterFor(const CommandSpec& spec) {
  static const std::map<std::string, ToolAdapter> special{
      {"measure", {presentMeasurement}},
      {kGetResults, {presentResults}},
      {kRunCases, {presentCases}},
      {"inspect_pipeline", {presentPipeline, [](JsonValue& params) { params["max_bytes"] = kTextBytes - 100; }}},
      {"capture_screenshot", {presentPicture, limitPicture}},
      {"search_docs", {presentSearch}},
      {"try_variants", {presentVariants}},
      {"export", {presentData}},
      {"compare_steps", {presentChanges}}};
  if (const auto fitting = special.find(spec.name); fitting != special.end())
    return fitting->second;
  return spec.effect == Effect::Edits ? ToolAdapter{presentStep} : ToolAdapter();
}

} // namespace

Tool makeTool(const CommandSpec& spec, std::function<JsonValue(ToolCall&)> run) {
  JsonValue schema{{"type", "object"}, {"properties", JsonValue::object()}};
  Strings required;
  for (const Parameter& parameter : spec.parameters.all()) {
    if (parameter.isWireOnly())
      continue;
    schema["properties"][parameter.name()] = parameter.schema();
    if (parameter.isRequired())
      required.push_back(parameter.name());
  }
  schema["properties"]["paraview"] = {{"type", "integer"}}; // select_paraview explains it.
  setIfAny(schema, "required", required);
  const JsonValue annotations{{"readOnlyHint", isReadOnly(spec.effect) && spec.editsWith.empty()},
                              {"destructiveHint", spec.effect == Effect::Edits || spec.effect == Effect::Restores},
                              {"idempotentHint", isReadOnly(spec.effect)},
                              {"openWorldHint", spec.effect == Effect::Edits}};
  const auto checkAndRun = [name = spec.tool, parameters = spec.parameters, required,
                            run = std::move(run)](ToolCall& call) {
    Parameters common;
    common.add("paraview", call.paraview).within(1, std::numeric_limits<int>::max());
    common.read(call.arguments);
    call.arguments.erase("paraview");
    parameters.refuseUnknown(call.arguments, name, true);
    for (const std::string& argument : required)
      if (member(call.arguments, argument).is_null())
        throw std::invalid_argument(fmt::format("{} needs the argument '{}'", name, argument));
    return run(call);
  };
  return {{{"name", spec.tool},
           {"description", spec.toolDescription},
           {"inputSchema", schema},
           {"annotations", annotations}},
          checkAndRun};
}

std::vector<Tool> makeCommandTools(ParaViewLinks& links) {
  std::vector<Tool> tools;
  for (const Command& command : allCommands())
    if (!command.spec.tool.empty())
      tools.push_back(makeTool(command.spec, [&links, &command, fitting = adapterFor(command.spec)](ToolCall& call) {
        JsonValue params = call.arguments;
        fitting.adapt(params);
        return links.of(call).run(call, command.spec.name, params, fitting.present);
      }));
  return tools;
}

} // namespace pvmcp
