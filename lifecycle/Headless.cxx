// The extension module with which pvpython and pvbatch serve, without Qt.

#include "bridge/BridgeController.h"
#include "bridge/session/StepRunner.h"
#include "bridge/wire/Protocol.h"
#include "common/Files.h"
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
  bool wasQuiet = true;
  const double patience = std::atof(environment("PARAVIEW_MCP_IDLE_SECONDS").c_str());
  std::int64_t lastUse = nowMs();
  while (error.empty() && !platform::terminationRequested()) {
    const bool hasRun = controller->queue().runNext();
    if (hasRun || controller->queue().inBackground() || !controller->socket()->clients().empty())
      lastUse = nowMs();
    if (hasRun)
      continue;
    if (patience > 0 && static_cast<double>(nowMs() - lastUse) > 1000 * patience)
      break;
    controller->maintain();
    std::unique_lock lock(mutex);
    const bool isQuiet = !woken.wait_for(lock, std::chrono::milliseconds(200), [&] { return hasWork; });
    hasWork = false;
    lock.unlock();
    if (std::exchange(wasQuiet, isQuiet) != isQuiet && isQuiet)
      controller->recordIdleChanges();
  }
  controller->recordLastScene();
  controller.reset();
  if (!error.empty())
    throw std::runtime_error(error);
}

/// A case's files are its own to overwrite, so no versions are kept.
struct NoFileVersions : FileListener {
  void willWrite(const fs::path&) override {}
  void willReplace(const fs::path&) override {}
  void willRename(const fs::path&, const fs::path&) override {}
  void writerWillWrite(const std::vector<fs::path>&) override {}
};

pybind11::list judge(const std::string& code) {
  static Host host;
  static Activity activity;
  // The process ends with its case, so the engine is never taken apart.
  static const auto engine = makeParaViewEngine(host, activity, [](const Request&) {
    return errorReply("NOT_ALLOWED", "a case of a study cannot send commands");
  });
  NoFileVersions noVersions;
  Script script{code, StepId{1}, JsonValue::object(), &noVersions};
  script.judgesFigures = true;
  const ScenePtr empty = engine->capture();
  const Outcome outcome = engine->execute(script);
  if (!outcome.error.empty())
    throw std::runtime_error(outcome.error + "\n" + outcome.traceback);
  Findings findings = diagnose(*engine, describeChanges({*empty, *engine->capture()}), outcome);
  append(findings, without(outcome.findings, findings));
  pybind11::list texts;
  for (const Finding& finding : findings)
    texts.append(finding.text);
  for (const std::string& hint : outcome.hints)
    texts.append(hint);
  return texts;
}

} // namespace
} // namespace pvmcp

PYBIND11_MODULE(paraview_mcp_headless, module) {
  module.def("serve", &pvmcp::serve, "Serves the wire protocol until SIGTERM or SIGINT.");
  module.def("judge", &pvmcp::judge, "Runs the code of a case, and gives the findings about its pictures.");
}
