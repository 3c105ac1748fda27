#pragma once

#include "bridge/session/Engine.h"
#include "common/Files.h"
#include "history/History.h"
#include "scene/Describer.h"

#include <gmock/gmock.h>

namespace pvmcp {

/// "" unsets it.
inline void setVariable(const char* name, const std::string& value) {
#ifdef _WIN32
  _wputenv_s(fs::path(name).c_str(), fs::path(value).c_str());
#else
  value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1);
#endif
}

/// By the number in each one's name.
using Radii = std::map<int, double>;
constexpr int kFirstSphere = 100;

inline ScenePtr spheres(const Radii& radii) {
  auto scene = std::make_shared<Scene>();
  SessionRecord session;
  session.paraview = "5.13.2";
  scene->setSession(session);
  for (const auto& [number, radius] : radii) {
    ProxyRecord sphere{{"sources", "SphereSource"}};
    sphere.properties["Radius"].values = {{radius}};
    sphere.names = {{"sources", fmt::format("Sphere{}", number)}};
    scene->set(ProxyKey{kFirstSphere + number}, sphere);
  }
  return scene;
}

inline Step addStep(History& history, RecordingId recording, const std::string& code, const ScenePtr& before,
                    const ScenePtr& after) {
  Step step;
  step.recording = recording;
  step.parent = history.headOf(recording);
  step.command = "execute_python";
  step.author = "tester";
  step.code = code;
  history.begin(step, before);
  step.status = StepStatus::Ok;
  history.finish(step, after);
  return step;
}

/// Its code is "KEY=RADIUS", or anything else for an error.
class FakeEngine : public Engine {
public:
  Radii radii;
  bool refusesRestores = false;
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
  OpeningCode prepareOpening(const JsonValue&) override { return {}; }
  std::string rewriteTask(const std::string&, const JsonValue& arguments) override { return arguments.at("code"); }
  ScenePtr capture() override { return spheres(radii); }
  ScenePtr captureAfresh() override { return capture(); }
  Restoration restore(const Snapshot& target, const RestoreOptions&) override {
    if (refusesRestores)
      return {false, {"Sphere1 is missing"}};
    radii.clear();
    for (const ProxyKey key : target.scene()->proxies())
      radii[static_cast<int>(key) - kFirstSphere] =
          std::get<double>(target.scene()->proxy(key).values("Radius")[0].value);
    return {true};
  }
  JsonValue inspect(const std::string&, std::size_t) override { return {{"count", radii.size()}}; }

  Findings diagnose(const Changes&, const Outcome&) override { return {}; }
  VariableChanges moveVariables(const LineChange&) override { return {}; }
  void releaseUndoneData(std::int64_t, std::int64_t) override {}
  Strings takeBackCode(StepId, const Strings&) override { return {}; }
  std::vector<RiskyLine> riskyLinesOf(const std::string&) override { return {}; }
  Strings describeChangedFiles(const std::string&) override { return {}; }
  Strings resetNamespace() override { return {}; }
  Snapshot captureScript() override { throw std::runtime_error("no smstate here"); }
  void publishChanges() override {
    if (std::exchange(failsOnce, false))
      throw std::logic_error("a fault of ours");
  }
  JsonValue arrayStatistics(const DataQuery&) override { return {}; }
  Picture screenshot(const ScreenshotRequest&) override { throw std::runtime_error("there is no view"); }
  std::string thumbnail() override { return ""; }
  std::optional<Picture> reproduce(const std::vector<Tile>&) override { return {}; }
  std::shared_ptr<void> holdScreen() override { return {}; }
  Findings judgePictures() override { return {}; }
  std::string presetOf(const Values&) override { return ""; }
  std::size_t catalogVersion() override { return 1; }
  std::vector<CatalogEntry> catalog() override {
    if (std::exchange(failsOnce, false))
      throw std::runtime_error("no catalog");
    return {};
  }
  std::string reference(const std::string&, const std::string&) override { return ""; }
  bool areFilesLocal() override { return true; }
  JsonValue measure(const DataQuery&) override { return {}; }
  FoundResults takeResults() override { return {}; }
  std::optional<FileStamps> serverStamps(const FileStamps&) override { return {}; }
  JsonValue outlines(const Strings&) override { return JsonValue::object(); }
  std::shared_ptr<void> mark(const Sketch&, const std::string&, std::optional<double>) override { return {}; }
  JsonValue selections() override { return JsonValue::array(); }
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
