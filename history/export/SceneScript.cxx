#include "ExportResources.h"
#include "history/export/Formats.h"
#include "scene/RecordJson.h"
#include "scene/SceneNames.h"
#include "scene/StateFile.h"

#include <set>

namespace pvmcp {
namespace {

constexpr std::size_t kMostStages = 8;

/// A scene that the script passes through, and the figures that it saves there.
struct Stage {
  Hash scene;
  std::vector<SavedFigure> figures;
};

std::vector<Stage> stagesOf(History& history, const Selection& selection, Strings& remarks) {
  std::vector<Stage> stages{{selection.snapshot.id()}}; // Newest first, so that a file gets its last content.
  std::set<std::string> paths;
  for (auto id = selection.line.rbegin(); id != selection.line.rend(); ++id) {
    const Step step = history.step(*id);
    for (auto figure = step.edit().figures.rbegin(); figure != step.edit().figures.rend() && !step.edit().isRolledBack;
         ++figure) {
      if (!paths.insert(figure->path).second)
        continue;
      if (!figure->isOfFinalScene || (stages.size() == kMostStages && stages.back().scene != step.after)) {
        remarks.push_back(fmt::format(
            "{} is left out: {}", figure->path,
            figure->isOfFinalScene ? "it is of too early a scene"
                                   : fmt::format("step {} went on to change the scene after saving it", step.id)));
        continue;
      }
      if (stages.back().scene != step.after)
        stages.push_back({step.after});
      stages.back().figures.insert(stages.back().figures.begin(), *figure);
    }
  }
  return {stages.rbegin(), stages.rend()};
}

/// What a state file, through which the script is made and checked, has no place for.
void noteWhatIsLeftOut(const Scene& scene, Strings& remarks) {
  for (const ProxyKey key : scene.proxies()) {
    const ProxyRecord& record = scene.proxy(key);
    if (!record.selections.empty())
      remarks.push_back("the selection in " + labelOf(scene, key) + " is left out");
    if (!record.camera.empty())
      remarks.push_back("some of the camera of " + labelOf(scene, key) + " is left out");
    const bool isInUse =
        record.group() == "sources" ||
        (record.group() == "helpers" && scene.proxy(record.names[0].owner).target(record.name()).key == key);
    if (isInUse && (record.output.run || record.output.seed != 0))
      remarks.push_back("the data of " + labelOf(scene, key) +
                        " may differ, since it does not follow from its properties");
  }
}

JsonValue jobFor(const Scene& scene, const fs::path& file, const std::vector<SavedFigure>& figures) {
  writeFile(file, toStateFile(scene));
  JsonValue job{{"state", file.string()},
                {"figures", figures},
                {"palette", JsonValue::object()},
                {"plugins", JsonValue::array()}};
  for (const auto& [name, property] : scene.proxy(keys::kPalette).properties)
    job["palette"][name] = property.values;
  for (const ProxyKey key : scene.fromPluginsAndCustomFilters())
    if (const std::string& plugin = scene.proxy(key).definition.pluginPath; !plugin.empty())
      job["plugins"].push_back(plugin);
  return job;
}

} // namespace

Exported toSceneScript(History& history, const Selection& selection, bool verifies) {
  if (!selection.snapshot.scene())
    throw std::invalid_argument("this format needs a native snapshot, and none was taken at that point");
  Exported exported;
  const ScratchFolder folder;
  JsonValue jobs;
  Strings figuresLeftOut;
  for (const Stage& stage : stagesOf(history, selection, figuresLeftOut))
    jobs.push_back(jobFor(*history.snapshots().load(stage.scene).scene(), folder / fmt::format("{}.pvsm", jobs.size()),
                          stage.figures));
  noteWhatIsLeftOut(*selection.snapshot.scene(), exported.remarks);
  writeFile(folder / "jobs.json", dump(jobs));
  for (const char* name : {"scene_facts.py", "scene_script.py"})
    writeFile(folder / name, resources::exportFile(name));

  // Each in a process of its own, so that nothing of the one can make up for what the next lacks.
  const auto run = [&](const char* task, const char* result) {
    const std::string log = runPvpython(folder / "scene_script.py", {task}, selection.whileWaiting);
    if (!fs::exists(folder / result))
      throw std::invalid_argument(
          fmt::format("pvpython failed to {} the scene; use pvsm or py. It said:\n{}", task, headAndTail(log, 2000)));
    return JsonValue::parse(readFile(folder / result));
  };
  run("read", "facts.json");
  const JsonValue written = run("write", "script.json");
  exported.content = written["script"];
  for (const JsonValue& remark : verifies ? run("check", "differences.json") : written["differences"])
    exported.remarks.push_back(remark);
  if (verifies)
    exported.isVerified = exported.remarks.empty();
  exported.remarks.insert(exported.remarks.end(), figuresLeftOut.begin(), figuresLeftOut.end());
  return exported;
}

} // namespace pvmcp
