#pragma once

#include "bridge/BridgeController.h"
#include "bridge/wire/Protocol.h"
#include "tests/unit/Support.h"

#include <future>

namespace pvmcp {

/// The whole bridge on real sockets, with this thread as the main one.
class BridgeFixture : public testing::Test {
protected:
  void SetUp() override {
    setVariable("PARAVIEW_MCP_HOME", (folder / "home").string());
    for (const char* name : {"HOME", "USERPROFILE"}) // No test meets the user's own ParaViews.
      setVariable(name, (folder / "user").string());
    setVariable("PARAVIEW_MCP_SNAPSHOTS", "");
    controller.emplace(engine, activity, BridgeController::Hooks{[] {}, [] {}, nullptr});
    Settings settings;
    settings.port = 0;
    controller->changeSettings(settings);
    controller->start();
  }

  JsonValue call(const std::string& type, const JsonValue& params = JsonValue::object()) {
    return resultOf(controller->queue().runNow({type, params}));
  }

  /// Serves until the clients are done.
  void serve(int clients, const std::function<void(int)>& client) {
    std::vector<std::future<void>> running;
    running.reserve(static_cast<std::size_t>(clients));
    for (int i = 0; i < clients; ++i)
      running.push_back(std::async(std::launch::async, client, i));
    for (auto& one : running) {
      while (one.wait_for(std::chrono::microseconds(100)) != std::future_status::ready)
        controller->queue().runNext();
      one.get();
    }
  }

  ScratchFolder folder;
  FakeEngine engine;
  Activity activity;
  std::optional<BridgeController> controller;
};

} // namespace pvmcp
