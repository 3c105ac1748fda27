#include "ServerResources.h"
#include "common/Files.h"
#include "server/cli/Subcommands.h"

#include <iostream>
#include <thread>

namespace pvmcp {
namespace {

/// Drives `paraview-mcp` over its standard streams, as any MCP client would.
class DemoClient {
public:
  DemoClient(const Instance& instance, fs::path output)
      : output_(std::move(output)),
        server_({platform::ownBinary().string()}, {{{"PARAVIEW_HOST", instance.host},
                                                    {"PARAVIEW_PORT", std::to_string(instance.port)},
                                                    {"PARAVIEW_AUTH_TOKEN", instance.token}},
                                                   {},
                                                   {},
                                                   true}) {
    request("initialize", {{"protocolVersion", "2025-11-25"},
                           {"capabilities", JsonValue::object()},
                           {"clientInfo", {{"name", "demo"}, {"version", "1"}}}});
  }

  void run(const std::string& title, const std::string& code) {
    call("execute_paraview_code", {{"title", title}, {"code", code}});
  }

  /// Gives the image, which it also writes.
  std::string picture(const std::string& name, const std::string& view = "") {
    const JsonValue content =
        call("get_screenshot",
             {{"width", view.empty() ? 800 : 1600}, {"height", view.empty() ? 600 : 1000}, {"view", view}})[1];
    const fs::path file = output_ / (name + (content["mimeType"] == "image/png" ? ".png" : ".jpg"));
    writeFile(file, fromBase64(textOf(content, "data")));
    std::cout << "    wrote " << file.string() << '\n';
    return content["data"];
  }

  JsonValue call(const std::string& tool, const JsonValue& arguments) {
    if (arguments.contains("request"))
      std::cout << "\n“" << textOf(arguments, "request") << "”\n";
    std::cout << "> " << tool << ' ' << arguments.value("title", arguments.value("action", "")) << std::endl;
    const JsonValue result = request("tools/call", {{"name", tool}, {"arguments", arguments}});
    for (const JsonValue& content : result["content"])
      if (content.contains("text"))
        std::cout << "    " << replaced(brief(textOf(content, "text")), "\n", "\n    ") << '\n';
    if (result["isError"] == true)
      throw std::runtime_error("the demo's call of " + tool + " failed");
    return result["content"];
  }

private:
  /// Without the description of the data, which is for an agent to read.
  std::string brief(const std::string& reply) const {
    return replaced(reply.substr(0, reply.find("\nSource: ")), output_.string() + "/", "");
  }

  JsonValue request(const std::string& method, const JsonValue& params) {
    server_.send(dump({{"jsonrpc", "2.0"}, {"id", ++lastId_}, {"method", method}, {"params", params}}) + "\n");
    const std::optional<std::string> line = server_.receiveLine();
    if (!line)
      throw std::runtime_error("the MCP server ended");
    return JsonValue::parse(*line).at("result");
  }

  fs::path output_;
  platform::Process server_;
  int lastId_ = 0;
};

} // namespace

int demoCommand(const fs::path& given) {
  platform::catchTermination();
  fs::create_directories(given);
  const fs::path output = fs::canonical(given);
  const auto quoted = [&](const char* name) { return dump((output / name).string()); };
  std::cout << "Writing five runs of flow past a spinning cylinder…" << std::endl;
  const ScratchFolder scratch;
  writeFile(scratch / "make_runs.py", fmt::format("{}write_runs(pathlib.Path({}))\nopen({}, 'w').close()\n",
                                                  resources::serverFiles().at("demo/make_runs.py"), quoted("runs"),
                                                  dump((scratch / "done").string())));
  runPvpython(scratch / "make_runs.py", {}, scratch / "done", "pvpython could not write the demo's data", [] {});

  LaunchOptions options;
  options.arguments = {"--dr"};
  writeFile(options.log = output / "paraview.log", "");
  std::cout << "Starting ParaView…" << std::endl;
  LaunchedParaView paraview(options);
  DemoClient client(paraview.waitUntilListening(std::chrono::minutes(3)), output);

  client.call("open_data", {{"path", (output / "runs/spin_1/flow.vtu").string()},
                            {"fresh", true},
                            {"request", "What is the lift in spin_1? Show me the pressure."}});
  client.run("Measure the lift", "wall = post.open(" + quoted("runs/spin_1/wall.vtu") +
                                     ")\n"
                                     "drag, lift, _ = post.measure(wall, 'p', force=True)['force']\n"
                                     "post.result('lift', lift, 'N/m')");
  client.run("Color by pressure", "ColorBy(GetDisplayProperties(reader), ('POINTS', 'p'))\n"
                                  "GetColorTransferFunction('p').ApplyPreset('Cool to Warm', True)");
  const std::string before = client.picture("1-pressure");
  client.run("Try the mesh on top", "GetDisplayProperties(reader).Representation = 'Surface With Edges'");
  client.picture("2-mesh");
  client.call("restore", {{"action", "undo"}});
  const bool isExact = client.picture("3-restored") == before;
  client.run("Save the figure, and answer",
             "post.figure(" + quoted("pressure.png") + ", GetActiveView(), width_mm=85)\n" +
                 R"(post.answer('The lift is **{lift}**.\n\n![The pressure around the cylinder](pressure.png)'))");
  client.call("run_cases", {{"cases", (output / "runs/*").string()},
                            {"output", (output / "study").string()},
                            {"request", "Now do the same for all the runs."}});
  std::this_thread::sleep_for(std::chrono::seconds(2)); // The panel checks and shows results when ParaView is idle.
  client.picture("4-window", "window");
  client.call("export", {{"format", "html"}, {"path", (output / "report.html").string()}});
  std::cout << (isExact ? "\nThe picture after the undo equals the one before the mesh was tried, pixel for pixel.\n"
                        : "\nThe picture after the undo differs from the one before the mesh was tried.\n")
            << "In " << output.string() << ", open report.html, and click the lift for its evidence.\n"
            << "The tutorial, docs/tutorial.md, goes on with this data.\n";
  if (platform::hasDisplay()) {
    std::cout << "The window stays open: try Evidence under Results, and Restore, in the ParaView MCP panel."
              << std::endl;
    return paraview.waitUntilEnded();
  }
  return isExact ? 0 : 1;
}

} // namespace pvmcp
