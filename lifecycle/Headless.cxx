// The extension module with which pvpython and pvbatch serve, without Qt.

#include "bridge/BridgeController.h"
#include "bridge/wire/Protocol.h"
#include "cases/CaseRunner.h"
#include "engine/ParaViewEngine.h"

#include <pybind11/pybind11.h>

namespace pvmcp {
namespace {

void serve() {
  std::mutex mutex;
  std::condition_variable woken;
  bool hasWork = false;
  const auto wake = [&] {
    const std::lock_guard lock(mutex);
    hasWork = true;
    woken.notify_one();
  };

  Host host;
  Activity activity;
  std::optional<BridgeController> controller;
  const auto engine =
      makeParaViewEngine(host, activity, [&](const Request& request) { return controller->queue().runNow(request); });
  controller.emplace(*engine, activity, BridgeController::Hooks{wake, [] {}, nullptr, true});
  platform::catchTermination();
  controller->startIfWanted();
  const std::string error = controller->listenError();
  while (error.empty() && !platform::terminationRequested()) {
    if (controller->queue().runNext())
      continue;
    controller->maintain();
    std::unique_lock lock(mutex);
    woken.wait_for(lock, std::chrono::milliseconds(100), [&] { return std::exchange(hasWork, false); });
  }
  controller->recordLastScene();
  controller.reset();
  if (!error.empty())
    throw std::runtime_error(error);
}

void runCases(const std::string& mailbox) {
  struct Worker : Host {
    bool runsCases() const override { return true; }
  } host;
  Activity activity;
  const auto engine = makeParaViewEngine(host, activity, [](const Request&) {
    return errorReply("NOT_ALLOWED", "a case of a study cannot send commands");
  });
  serveStudy(*engine, mailbox);
}

} // namespace
} // namespace pvmcp

PYBIND11_MODULE(paraview_mcp_headless, module) {
  module.def("serve", &pvmcp::serve, "Serves the wire protocol until SIGTERM or SIGINT.");
  module.def("run_cases", &pvmcp::runCases, "Does the jobs that a study puts into this folder, until it is ended.");
}
