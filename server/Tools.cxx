#include "server/Tools.h"

#include "bridge/wire/Params.h"
#include "server/Replies.h"

#include <algorithm>

namespace pvmcp {
namespace {

enum class Effect { Reads, Moves, RunsCode };

Json typed(const char* type, const char* description) {
  return {{"type", type}, {"description", description}};
}

Json oneOf(const Strings& values, const char* description) {
  return {{"type", "string"}, {"enum", values}, {"description", description}};
}

Tool tool(const char* name, Effect effect, const char* description, const Json& properties, const Strings& required,
          std::function<Json(ToolCall&)> run) {
  Json schema{{"type", "object"}, {"properties", properties}};
  setIfAny(schema, "required", required);
  const Json annotations{{"readOnlyHint", effect == Effect::Reads},
                         {"destructiveHint", effect == Effect::RunsCode},
                         {"idempotentHint", effect == Effect::Reads},
                         {"openWorldHint", effect == Effect::RunsCode}};
  return {{{"name", name}, {"description", description}, {"inputSchema", schema}, {"annotations", annotations}},
          [=, run = std::move(run)](ToolCall& call) {
            Strings known;
            for (const auto& [argument, type] : properties.items())
              known.push_back(argument);
            for (const auto& [argument, value] : call.arguments.items())
              if (!properties.contains(argument))
                throw std::invalid_argument(std::string(name) + " has no argument '" + shortened(argument, 60) +
                                            "'; it takes: " + join(known, ", "));
            for (const std::string& argument : required)
              if (!Params(call.arguments).has(argument))
                throw std::invalid_argument(std::string(name) + " needs the argument '" + argument + "'");
            return run(call);
          }};
}

/// For a tool whose arguments are the command's parameters.
std::function<Json(ToolCall&)> forward(Link& link, const char* command, const Link::Present& present,
                                       const Json& more = Json::object()) {
  return [&link, command, present, more](ToolCall& call) {
    Json params = more;
    params.update(call.arguments);
    return link.run(call, command, params, present);
  };
}

Json screenshot(Link& link, ToolCall& call) {
  const Params arguments(call.arguments);
  const auto width = static_cast<double>(arguments.integer("width", 1, limits::kImageSide, 1600));
  const auto height = static_cast<double>(arguments.integer("height", 1, limits::kImageSide, 900));
  const double scale = std::min(1.0, kImageSide / std::max(width, height));
  Json params = call.arguments;
  params.update({{"width", std::max(1L, std::lround(width * scale))},
                 {"height", std::max(1L, std::lround(height * scale))},
                 {"max_bytes", kImageBytes}});
  return link.run(call, "capture_screenshot", params, presentPicture);
}

Json showStep(Link& link, ToolCall& call, std::int64_t step) {
  return link.run(call, "get_history", {{"entry_id", step}}, presentEntry);
}

Json history(Link& link, ToolCall& call) {
  const Params arguments(call.arguments);
  if (arguments.has("step"))
    return showStep(link, call, arguments.integer("step", 1, Params::kLargest));
  if (arguments.choice("scope", {"line", "all", "branches"}) == "branches")
    return link.run(call, "list_branches", Json::object(), presentBranches);
  Json params = call.arguments;
  params.update({{"preview", true}, {"limit", arguments.integer("limit", 1, 100, 20)}});
  return link.run(call, "get_history", params, presentHistory);
}

Json restore(Link& link, ToolCall& call) {
  const Params arguments(call.arguments);
  const std::string action = arguments.choice("action", {"undo", "redo", "before", "after"});
  Json params = call.arguments;
  if (action == "undo" || action == "redo") {
    if (arguments.has("step"))
      throw std::invalid_argument(action +
                                  " takes a count in 'steps'; to go to one step, use the action before or after");
    return link.run(call, action, params, presentMove);
  }
  params.update({{"entry_id", arguments.integer("step", 1, Params::kLargest)}, {"when", action}});
  return link.run(call, "restore_snapshot", params, presentMove);
}

Json waitForStep(Link& link, ToolCall& call) {
  const Params arguments(call.arguments);
  const std::int64_t step = arguments.integer("step", 1, Params::kLargest, 0);
  if (Json result = link.resume(call, step, arguments.flag("cancel")); !result.is_null())
    return result;
  return step == 0 ? textResult("None of your calls is unanswered.") : showStep(link, call, step);
}

Json selectParaView(Link& link, ToolCall& call) {
  if (const Params arguments(call.arguments); arguments.has("pid"))
    link.choose(static_cast<int>(arguments.integer("pid", 1, std::numeric_limits<int>::max())));
  Strings lines;
  for (const Instance& instance : runningInstances())
    lines.push_back("pid " + std::to_string(instance.pid) + ": ParaView " + instance.paraview +
                    (instance.headless ? ", headless" : "") + ", port " + std::to_string(instance.port) + ", since " +
                    localTime(instance.startedMs, "%F %T") + (instance.pid == link.pid() ? " (in use)" : ""));
  return textResult(lines.empty() ? "No ParaView of this user is listening on this machine." : join(lines, "\n"));
}

} // namespace

std::vector<Tool> makeTools(Link& link, bool basic) {
  const auto with = [&link](Json (*handler)(Link&, ToolCall&)) {
    return [&link, handler](ToolCall& call) { return handler(link, call); };
  };
  const Json onError =
      oneOf({"keep", "rollback"}, "rollback takes back the scene, files and variables, but not changes inside objects "
                                  "or by other programs. Default: keep what it did.");
  const Json withPicture = typed("boolean", "Also return a small picture of the active view.");

  std::vector<Tool> tools{
      tool("execute_paraview_code", Effect::RunsCode,
           "Run Python in the live ParaView as one recorded step. All of paraview.simple is imported, and "
           "variables last between calls. Returns the output, the value of a last expression, what changed, "
           "VTK's messages and hints.",
           {{"code", typed("string", "Python source.")},
            {"title", typed("string", "A few words on its purpose, for the history.")},
            {"on_error", onError},
            {"screenshot", withPicture},
            {"timeout_s", typed("number", "Stop it after this many seconds.")}},
           {"code"}, forward(link, "execute_python", presentStep)),
      tool("get_pipeline_info", Effect::Reads,
           "Describe the pipeline: sources, inputs, non-default properties, data sizes, bounds, arrays with ranges, "
           "and what each view shows. Runs no filter.",
           {{"source", typed("string", "The name of one source, to get it in full.")}}, {},
           forward(link, "inspect_pipeline", presentData, {{"max_bytes", kTextBytes - 100}})),
      tool("get_screenshot", Effect::Reads, "Take a picture of a view, leaving it as it was.",
           {{"width", {{"type", "integer"}, {"default", 1600}}},
            {"height", {{"type", "integer"}, {"default", 900}}},
            {"view", typed("string", "A view's or layout's name, 'layout' for all views of the active layout, or "
                                     "'window'. Default: the active view.")},
            {"widgets", typed("boolean", "Include 3D widgets.")}},
           {}, with(screenshot)),
      tool("open_data", Effect::RunsCode,
           "Open a data file, table or numbered series with the right reader, as the variable `reader`, "
           "and describe it.",
           {{"path", typed("string", "A file, or a pattern with * for a series.")},
            {"series", typed("boolean", "Open the file together with its numbered siblings.")},
            {"show", typed("boolean", "Show it in the render view. Default: yes, except for tables.")},
            {"decimal", oneOf({"auto", "point", "comma"}, "A table's decimal mark.")},
            {"screenshot", withPicture}},
           {"path"}, forward(link, "open_data", presentStep)),
      tool("get_array_statistics", Effect::Reads,
           "Percentiles and a histogram of an array, for choosing isovalues, thresholds and color ranges.",
           {{"array", {{"type", "string"}}},
            {"source", typed("string", "Default: the active source.")},
            {"association", {{"type", "string"}, {"enum", {"any", "points", "cells", "rows"}}}},
            {"component", typed("integer", "Default: the magnitude.")},
            {"bins", {{"type", "integer"}, {"default", 10}}}},
           {"array"}, forward(link, "array_statistics", presentData)),
      tool("search_docs", Effect::Reads,
           "Search this ParaView's sources, filters, readers, writers, views, display properties, functions and color "
           "presets, and the analyst's recipes. The best match comes with its properties, defaults and allowed values.",
           {{"query", typed("string", "What you want to do, or an exact name.")},
            {"limit", {{"type", "integer"}, {"default", 6}}}},
           {"query"}, forward(link, "search_docs", presentSearch)),
      tool("run_recipe", Effect::RunsCode, "Run one of the analyst's recipes as a step. search_docs finds them.",
           {{"name", {{"type", "string"}}},
            {"arguments", typed("object", "A value for each parameter.")},
            {"on_error", onError},
            {"screenshot", withPicture}},
           {"name"}, forward(link, "run_recipe", presentStep)),
      tool("get_history", Effect::Reads,
           "List or search the recorded steps with previews, oldest first, or read one in full.",
           {{"query", typed("string", "Words in titles, code, output or changes.")},
            {"step", typed("integer", "Read this one in full.")},
            {"scope",
             oneOf({"line", "all", "branches"},
                   "line (default): what led here. all: every branch and earlier run. branches: the abandoned ones.")},
            {"source", typed("string", "Only steps that changed this source.")},
            {"errors", typed("boolean", "Only failed steps.")},
            {"limit", {{"type", "integer"}, {"default", 20}}},
            {"before_id", {{"type", "integer"}}}},
           {}, with(history)),
      tool("compare_steps", Effect::Reads, "List the differences between the scenes after two steps.",
           {{"from", {{"type", "integer"}}}, {"to", {{"type", "integer"}}}}, {"from", "to"},
           forward(link, "compare_steps", presentChanges)),
      tool("restore", Effect::Moves,
           "Undo, redo, or take the scene to before or after any step. It says whether that was exact. Nothing is "
           "lost: later steps stay as a "
           "branch, and a restore can be undone. Undo also takes back the analyst's steps.",
           {{"action", {{"type", "string"}, {"enum", {"undo", "redo", "before", "after"}}}},
            {"step", typed("integer", "The step's id, for before and after.")},
            {"steps", typed("integer", "How many to undo or redo. Default 1.")},
            {"files", typed("boolean", "Also put back the files that those steps wrote.")},
            {"relocate", typed("object", "Old file or folder → new one, for data that has moved.")},
            {"accept_inexact", typed("boolean", "Keep a result that fails verification.")},
            {"load_plugins", typed("boolean", "Load the plugins that a refusal named.")}},
           {"action"}, with(restore)),
      tool("wait_for_step", Effect::Moves, "Wait for the result of a call that answered 'No result yet', or cancel it.",
           {{"step", typed("integer", "Default: your oldest unanswered call.")}, {"cancel", {{"type", "boolean"}}}}, {},
           with(waitForStep)),
      tool("select_paraview", Effect::Moves, "List the user's running ParaViews, or choose which one to drive.",
           {{"pid", typed("integer", "The one to drive from now on.")}}, {}, with(selectParaView)),
  };
  if (basic)
    tools.resize(3);
  return tools;
}

std::string makeInstructions(bool basic) {
  std::string text =
      "You drive a live ParaView that an analyst shares. Every call is recorded for them to review.\n"
      "- Start with get_pipeline_info: it has the names, arrays and ranges. Do not guess them.\n"
      "- Work in small steps with execute_paraview_code, each with a title. paraview.simple is imported and variables "
      "last. Get existing objects with FindSource(name), GetActiveView() and GetDisplayProperties(source).\n"
      "- Name a filter's array, as in ContourBy=['POINTS', 'Temp']. A new filter is invisible until Show(filter); "
      "Hide(its input) if that covers it. ResetCamera() frames the scene.\n"
      "- ParaView reports many mistakes as success. Read each reply's Changes, VTK and Hint lines, and mend what they "
      "name.\n"
      "- Pass screenshot: true when the look matters, and on_error: 'rollback' for a risky step.\n"
      "- Notices say what the analyst did meanwhile. Their work is theirs: do not delete or reset it unasked.\n";
  if (!basic)
    text += "- Open files with open_data. Choose isovalues with get_array_statistics.\n"
            "- Property names differ between versions: ask search_docs, which also finds the analyst's recipes. Prefer "
            "a verified recipe.\n"
            "- After a wrong turn, use restore (undo) rather than repairing by hand. It is instant, and can "
            "be redone.\n"
            "- 'No result yet' means that the step goes on: use wait_for_step, and never send the code again.\n";
  return text;
}

} // namespace pvmcp
