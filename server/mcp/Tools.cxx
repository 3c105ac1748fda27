#include "server/mcp/Tools.h"

#include "bridge/commands/Command.h"
#include "bridge/wire/CommandSpec.h"
#include "server/mcp/Replies.h"

#include <cmath>

// The tools that are not one command each.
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

/// The tool that a spec describes. It refuses arguments that are unknown or missing, and names the right ones.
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

/// One for each command whose spec names a tool.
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

void borrow(CommandSpec& spec, const std::string& command, const Strings& parameters) {
  for (const std::string& name : parameters)
    spec.parameters.borrow(findCommand(command)->spec.parameters, name);
}

JsonValue showStep(ParaViewLink& link, ToolCall& call, StepId step) {
  return link.run(call, "get_history", {{"entry_id", step}}, presentEntry);
}

enum class HistoryToolScope { Line, All, Branches };
constexpr auto wordsOf(HistoryToolScope) {
  return std::array{"line", "all", "branches"};
}

struct HistoryTool {
  std::optional<StepId> step;
  HistoryToolScope scope = HistoryToolScope::Line;
  int limit = 20;

  void describe(CommandSpec& spec) {
    spec.tool = "get_history";
    spec.toolDescription = "List or search the recorded steps with previews, oldest first, or read one in full.";
    spec.parameters.add("step", step, "Read this one in full.");
    spec.parameters.add("scope", scope,
                        "line: what led here. all: every branch and earlier run. branches: the abandoned ones.");
    spec.parameters.add("limit", limit).within(1, 100);
    borrow(spec, "get_history", {"query", "source", "errors", "before_id", "property"});
  }

  JsonValue run(ParaViewLink& link, ToolCall& call) const {
    if (step)
      return showStep(link, call, *step);
    if (scope == HistoryToolScope::Branches)
      return link.run(call, "list_branches", JsonValue::object(), presentBranches);
    JsonValue params = findCommand("get_history")->spec.parameters.given(call.arguments);
    params.update({{"preview", true}, {"limit", limit}});
    return link.run(call, "get_history", params, presentHistory);
  }
};

enum class RestoreAction { Undo, Redo, Before, After, Revert, Apply };
constexpr auto wordsOf(RestoreAction) {
  return std::array{"undo", "redo", "before", "after", "revert", "apply"};
}

struct RestoreTool {
  RestoreAction action = RestoreAction::Undo;
  std::optional<StepId> step;

  void describe(CommandSpec& spec) {
    spec.effect = Effect::Restores;
    spec.tool = "restore";
    spec.toolDescription =
        "Undo (also the analyst's steps), redo, or go to before or after a step. Nothing is lost. revert takes back "
        "one step and keeps later ones; apply makes the edits of a trial or of another branch's step.";
    spec.parameters.add("action", action).required();
    spec.parameters.add("step", step, "The step's id, except for undo and redo.");
    borrow(spec, "undo", {"steps", "files", "relocate", "accept_inexact", "load_plugins", "run_code"});
    borrow(spec, "revert_step", {"dry_run", "and_later"});
  }

  JsonValue run(ParaViewLink& link, ToolCall& call) const {
    const bool needsStep = action != RestoreAction::Undo && action != RestoreAction::Redo;
    const bool merges = action == RestoreAction::Revert || action == RestoreAction::Apply;
    if (!merges && member(call.arguments, "dry_run") == true)
      throw std::invalid_argument("only revert and apply have a dry run");
    if (needsStep != step.has_value())
      throw std::invalid_argument(
          wordFor(action) + (needsStep
                                 ? " needs the argument 'step'"
                                 : " takes a count in 'steps'; to go to one step, use the action before or after"));
    JsonValue params = call.arguments;
    if (step)
      params.update({{"entry_id", *step}, {"when", wordFor(action)}});
    const std::string command = merges ? wordFor(action) + "_step" : step ? "restore_snapshot" : wordFor(action);
    return link.run(call, command, findCommand(command)->spec.parameters.given(params), presentMove);
  }
};

struct WaitTool {
  StepId step = StepId::None;
  bool cancels = false;

  void describe(CommandSpec& spec) {
    spec.effect = Effect::Annotates;
    spec.tool = "wait_for_step";
    spec.toolDescription = "Wait for the result of a call that answered 'No result yet', or cancel it.";
    spec.parameters.add("step", step, "Default: your oldest unanswered call.");
    spec.parameters.add("cancel", cancels);
  }

  JsonValue run(ParaViewLink& link, ToolCall& call) const {
    if (JsonValue result = link.resume(call, step, cancels); !result.is_null())
      return result;
    return step == StepId::None ? textResult("None of your calls is unanswered.") : showStep(link, call, step);
  }
};

struct SelectTool {
  std::optional<int> pid;

  void describe(CommandSpec& spec) {
    spec.effect = Effect::Annotates;
    spec.tool = "select_paraview";
    spec.toolDescription = "List the user's running ParaViews, or choose one. Any tool takes one's pid as paraview.";
    spec.parameters.add("pid", pid, "The one to drive from now on.").within(1, std::numeric_limits<int>::max());
  }

  JsonValue run(ParaViewLink& link, ToolCall& call) const {
    Strings lines;
    if (pid && call.isStateless) {
      ParaViewLink({}).choose(*pid);
      lines.push_back(fmt::format("No choice is kept between your calls: pass paraview: {} with each call.", *pid));
    } else if (pid) {
      link.choose(*pid);
    }
    for (const Instance& instance : link.candidates())
      lines.push_back(fmt::format("pid {}: ParaView {}{}, port {}, since {}{}", instance.pid, instance.paraview,
                                  instance.headless ? ", headless" : "", instance.port,
                                  localTime(instance.startedMs, "%F %T"),
                                  instance.pid == link.pid() ? " (in use)" : ""));
    return textResult(lines.empty() ? "No ParaView of this user is listening on this machine." : join(lines, "\n"));
  }
};

template <typename Definition>
Tool defineTool(ParaViewLinks& links) {
  Definition defaults;
  CommandSpec spec;
  defaults.describe(spec);
  return makeTool(
      spec, [&links](ToolCall& call) { return withArguments<Definition>(call.arguments).run(links.of(call), call); });
}

} // namespace

std::vector<Tool> makeTools(ParaViewLinks& links, bool basic) {
  std::vector<Tool> tools = makeCommandTools(links);
  if (basic)
    tools.resize(3);
  else
    tools.insert(tools.end(), {defineTool<HistoryTool>(links), defineTool<RestoreTool>(links),
                               defineTool<WaitTool>(links), defineTool<SelectTool>(links)});
  return tools;
}

std::string makeInstructions(bool basic) {
  std::string text =
      "You drive a live ParaView that an analyst shares. Every call is recorded for them to review.\n"
      "- get_pipeline_info has the names, arrays and ranges of what is open. Do not guess them.\n"
      "- Give each step of execute_paraview_code a title, and pass each new request once. "
      "paraview.simple is imported and variables "
      "last. Get existing objects with FindSource(name), GetActiveView() and GetDisplayProperties(source).\n"
      "- Name a filter's array, as in ContourBy=['POINTS', 'Temp']. A new filter is invisible until Show(filter); "
      "Hide(its input) if that covers it. ResetCamera() frames the scene.\n"
      "- ParaView reports many mistakes as success. Read each reply's Changes, VTK and Hint lines, and mend what they "
      "name. Hints also judge the picture, each once; get_pipeline_info lists those that still hold.\n"
      "- Pass screenshot: true when the look matters, and on_error: 'rollback' for a risky step.\n"
      "- Notices say what the analyst did or wrote meanwhile. Their work is theirs: do not delete or reset it "
      "unasked.\n";
  if (!basic)
    text +=
        "- One step can open (post.open), measure (post.measure), name results (post.result), draw (post.figure) and "
        "end with post.answer, which the analyst reads. fresh: true starts a new task.\n"
        "- For several runs, do one and then call run_cases. Do not write a loop over the files.\n"
        "- Property names differ between versions: ask search_docs, which also finds worked examples and the "
        "analyst's recipes. Prefer "
        "a verified recipe.\n"
        "- After a wrong turn, use restore (undo) rather than repairing by hand.\n"
        "- To compare choices without touching the scene, use try_variants, or keep: false.\n"
        "- 'No result yet' means that the step goes on: use wait_for_step, and never send the code again.\n";
  return text;
}

} // namespace pvmcp
