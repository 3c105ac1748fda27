#include "common/Files.h"
#include "server/cli/Subcommands.h"

#include <iostream>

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
             {{"width", view.empty() ? 800 : 1600}, {"height", view.empty() ? 600 : 1000}, {"view", view}})[0];
    const fs::path file = output_ / (name + (content["mimeType"] == "image/png" ? ".png" : ".jpg"));
    writeFile(file, fromBase64(textOf(content, "data")));
    std::cout << "    wrote " << file.string() << '\n';
    return content["data"];
  }

  JsonValue call(const std::string& tool, const JsonValue& arguments) {
    std::cout << "> " << tool << ' ' << arguments.value("title", arguments.value("action", "")) << std::endl;
    const JsonValue result = request("tools/call", {{"name", tool}, {"arguments", arguments}});
    for (const JsonValue& content : result["content"])
      if (content.contains("text"))
        std::cout << "    " << replaced(textOf(content, "text"), "\n", "\n    ") << '\n';
    if (result["isError"] == true)
      throw std::runtime_error("the demo's call of " + tool + " failed");
    return result["content"];
  }

private:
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

int demoCommand(const fs::path& output) {
  platform::catchTermination();
  fs::create_directories(output);
  LaunchOptions options;
  options.arguments = {"--dr"};
  std::cout << "Starting ParaView…" << std::endl;
  LaunchedParaView paraview(options);
  DemoClient client(paraview.waitUntilListening(std::chrono::minutes(3)), output);

  client.run("Show isosurfaces", "wavelet = Wavelet()\nShow(wavelet)\n"
                                 "contour = Contour(wavelet, Isosurfaces=[120, 180, 240], ComputeScalars=1)\n"
                                 "ColorBy(Show(contour), ('POINTS', 'RTData'))\n"
                                 "GetActiveCamera().Azimuth(-40)\nGetActiveCamera().Elevation(20)\nResetCamera()");
  const std::string before = client.picture("1-contours");
  client.run("Cut them open",
             "clip = Clip(contour, Invert=0)\nHide(contour)\nShow(clip).SetScalarBarVisibility(GetActiveView(), True)");
  client.picture("2-clipped");
  client.call("restore", {{"action", "undo"}});
  const bool isExact = client.picture("3-restored") == before;
  client.picture("4-window", "window");
  std::cout << (isExact ? "The restored picture equals the first, pixel for pixel.\n"
                        : "The restored picture differs from the first.\n");
  if (platform::hasDisplay()) {
    std::cout << "The window stays open: try Restore in the ParaView MCP panel." << std::endl;
    return paraview.waitUntilEnded();
  }
  return isExact ? 0 : 1;
}

} // namespace pvmcp
