#pragma once

#include "bridge/Engine.h"
#include "common/Files.h"
#include "history/History.h"
#include "server/Launcher.h"

#include <gmock/gmock.h>

namespace pvmcp {

/// A scene of spheres: each key is one's name, and each value its radius.
inline StatePtr spheres(const std::map<Key, double>& radii) {
  auto state = std::make_shared<State>();
  state->set(keys::kScene, makeRecord({{"type", "scene"}, {"paraview", "5.13.2"}}));
  for (const auto& [key, radius] : radii)
    state->set(
        100 + key,
        makeRecord({{"group", "sources"},
                    {"type", "SphereSource"},
                    {"props", {{"Radius", Json::array({radius})}}},
                    {"names", Json::array({{{"group", "sources"}, {"name", "Sphere" + std::to_string(key)}}})}}));
  return state;
}

inline Step addStep(History& history, Id recording, const std::string& code, const StatePtr& before,
                    const StatePtr& after) {
  Step step;
  step.recording = recording;
  step.parent = history.headOf(recording);
  step.command = "execute_python";
  step.author = "tester";
  step.code = code;
  history.begin(step, before);
  step.status = status::kOk;
  history.finish(step, after);
  return step;
}

/// Its code is "KEY=RADIUS", or anything else for an error.
class FakeEngine : public Engine {
public:
  std::map<Key, double> radii;
  int runs = 0;
  bool failsOnce = false; ///< In the next search, or after the next step.

  std::string version() override { return "5.13.2"; }
  std::string pythonFault() override { return ""; }
  Outcome execute(const Script& script) override {
    ++runs;
    Outcome outcome;
    if (const Strings parts = split(script.code, '='); parts.size() == 2)
      radii[std::stoi(parts[0])] = std::stod(parts[1]);
    else
      outcome.error = "NameError: " + script.code;
    return outcome;
  }
  StatePtr capture(bool) override { return spheres(radii); }
  Restoration restore(const State& target, const RestoreOptions&) override {
    radii.clear();
    for (const auto& [key, record] : target.records())
      if (key != keys::kScene)
        radii[key - 100] = record->json()["props"]["Radius"][0];
    return {true};
  }
  Json inspect(const std::string&, std::size_t) override { return {{"count", radii.size()}}; }
  Json summarise(const std::string&) override { return {}; }

  Strings diagnose(const Changes&, const Outcome&) override { return {}; }
  VariableChanges moveVariables(const LineChange&) override { return {}; }
  void releaseUndoneData(std::int64_t, std::int64_t) override {}
  Strings resetNamespace() override { return {}; }
  StatePtr captureScript() override { throw std::runtime_error("no smstate here"); }
  bool fileExists(const std::string&) override { return false; }
  void publishChanges() override {
    if (std::exchange(failsOnce, false))
      throw std::logic_error("a fault of ours");
  }
  Strings sourceNames() override { return {}; }
  Json arrayStatistics(const Json&) override { return {}; }
  Picture screenshot(const Shot&) override { throw std::runtime_error("there is no view"); }
  std::string thumbnail() override { return ""; }
  std::size_t catalogVersion() override { return 1; }
  Json catalog() override {
    if (std::exchange(failsOnce, false))
      throw std::runtime_error("no catalog");
    return Json::array();
  }
  std::string reference(const std::string&, const std::string&) override { return ""; }
  bool isLocal() override { return true; }
  Strings listFolder(const std::string&) override { return {}; }
  Json readerFor(const std::string&) override { return {}; }
};

/// What the function throws, or "".
template <typename Function>
std::string failureOf(Function function) {
  try {
    function();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "";
}

} // namespace pvmcp
