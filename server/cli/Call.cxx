// The tools from a shell.

#include "common/Files.h"
#include "server/cli/Subcommands.h"
#include "server/mcp/ClientQuirks.h"
#include "server/mcp/Tools.h"

#include <iostream>

namespace pvmcp {
namespace {

constexpr std::size_t kPicturesKept = 200;

const Tool& toolNamed(const std::vector<Tool>& tools, const std::string& name) {
  Strings names;
  for (const Tool& tool : tools)
    if (names.emplace_back(textOf(tool.definition, "name")) == name)
      return tool;
  throw std::invalid_argument("there is no tool '" + name + "'; there are: " + join(names, ", "));
}

/// The name that was last given holds for later calls.
std::string clientName(const std::string& given) {
  const fs::path file = homeFolder() / "shell-client";
  if (!given.empty()) {
    platform::makePrivateFolder(homeFolder());
    replaceFile(file, given);
    return given;
  }
  const std::string known = trimmed(readFileIfThere(file));
  return known.empty() ? "shell" : known;
}

/// ParaView's working folder need not be the shell's.
void makePathsAbsolute(JsonValue& arguments) {
  const auto fromHere = [](JsonValue& path) {
    if (path.is_string() && !path.get<std::string>().empty())
      path = fs::absolute(expandUser(path)).string();
  };
  for (const char* name : {"path", "cases", "output", "like", "shared"})
    if (arguments.contains(name) && !startsWith(textOf(arguments, name), "[\""))
      std::for_each(arguments[name].begin(), arguments[name].end(), fromHere);
}

fs::path savePicture(const JsonValue& content) {
  const fs::path folder = homeFolder() / "pictures";
  platform::makePrivateFolder(folder);
  std::set<fs::path> older{fs::directory_iterator(folder), fs::directory_iterator()};
  for (; older.size() >= kPicturesKept; older.erase(older.begin()))
    fs::remove(*older.begin());
  fs::path file = folder / fmt::format("{}-{}.{}", localTime(nowMs(), "%Y%m%d-%H%M%S"), platform::randomHex(2),
                                       content["mimeType"] == "image/png" ? "png" : "jpg");
  writeFile(file, fromBase64(textOf(content, "data")));
  return file;
}

} // namespace

JsonValue definitionOf(const std::string& tool) {
  ParaViewLinks links({});
  return toolNamed(makeTools(links, false), tool).definition;
}

std::string helpForArgument(const JsonValue& schema) {
  const std::string kind = schema.contains("enum") ? join(schema["enum"], " | ") : textOf(schema, "type");
  return trimmed("[" + kind + "] " + descriptionWithBounds(schema));
}

std::string helpForTool(const std::string& tool) {
  const JsonValue definition = definitionOf(tool);
  const JsonValue& required = member(definition["inputSchema"], "required");
  std::string text = fmt::format("paraview-mcp call {} [JSON]\n\n{}\n\nThe members of the JSON object:\n", tool,
                                 textOf(definition, "description"));
  for (const auto& [name, schema] : definition["inputSchema"]["properties"].items())
    text += fmt::format("  {:15} {}{}{}\n", name,
                        std::find(required.begin(), required.end(), name) != required.end() ? "Required. " : "",
                        helpForArgument(schema), name == "paraview" ? " The pid of one ParaView among several." : "");
  return text;
}

std::string listOfTools() {
  ParaViewLinks links({});
  std::string text = "Tools (`call TOOL --help` describes one):\n";
  for (const Tool& tool : makeTools(links, false)) {
    const std::string description = textOf(tool.definition, "description");
    text += fmt::format("  {:22} {}\n", textOf(tool.definition, "name"), description.substr(0, description.find(". ")));
  }
  return text;
}

int callCommand(const CallRequest& request) {
  if (!request.arguments.is_object())
    throw std::invalid_argument("the arguments must be one JSON object, such as '{\"path\": \"flow.vtu\"}'");
  platform::catchTermination();
  ToolCall call{request.arguments, clientName(request.client), true};
  // Ctrl+C stops the step, as an MCP client's cancellation does.
  call.reportProgress = [&call](const std::string&) { call.isCancelled = platform::terminationRequested(); };
  ParaViewLinks links({Start::Nothing, std::chrono::hours(24 * 365), true, "shell " + call.client});
  const std::vector<Tool> tools = makeTools(links, false);
  const Tool& tool = toolNamed(tools, request.tool);
  if (!configuredInstance()) {
    makePathsAbsolute(call.arguments);
    if (ParaViewLink({request.start}).candidates().empty() && request.start != Start::Nothing)
      startInBackground(request.start);
    else if (ParaViewLink({}).candidates().empty() && request.tool != "select_paraview")
      throw std::runtime_error("no ParaView is listening. Add --start-headless or --start-window to start one");
  }

  const JsonValue result = tool.run(call);
  if (result.is_null())
    throw std::runtime_error("the call was interrupted, and ParaView was asked to stop it");
  if (request.printsJson)
    std::cout << dump(call.wireResult.is_null() ? JsonValue{{"text", result["content"][0]["text"]}} : call.wireResult)
              << '\n';
  for (const JsonValue& content : request.printsJson ? JsonValue::array() : result["content"])
    std::cout << (content.contains("text") ? textOf(content, "text") : "Picture: " + savePicture(content).string())
              << '\n';
  const JsonValue& cases = member(call.wireResult, "cases");
  const auto hasFailed = [](const JsonValue& one) { return textOf(one, "status") == wordFor(CaseStatus::Failed); };
  return result["isError"] == true || anyOf(cases, hasFailed) ? 1 : 0;
}

} // namespace pvmcp
