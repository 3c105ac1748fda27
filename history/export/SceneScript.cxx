#include "ExportResources.h"
#include "common/ParaViewPrograms.h"
#include "common/platform/Platform.h"
#include "history/OutsideEffects.h"
#include "history/export/Formats.h"
#include "history/export/Replay.h"
#include "history/files/FileVersions.h"
#include "scene/PythonText.h"
#include "scene/RecordJson.h"
#include "scene/SceneNames.h"
#include "scene/StateFile.h"

namespace pvmcp {
namespace {

constexpr std::size_t kMostStages = 8;

/// A scene that the script passes through, and the figures that it saves there.
struct SceneAtFigure {
  Hash scene;
  std::vector<SavedFigure> figures;
};

/// Names the files of the line that the script does not write. Those of its figures are dealt with in
/// `scenesAtFigures`.
Strings describeOtherFiles(History& history, const Selection& selection) {
  std::map<std::string, WrittenFile> files;
  Strings remarks;
  for (const StepId id : lastTaskOf(history, selection.line)) {
    const Step step = history.step(id);
    for (const NamedResult& result : step.results.named)
      if (!result.isFile())
        remarks.push_back("left out: the result " + result.name + ", which the format py computes");
    for (const WrittenFile& file : step.command == "export" ? WrittenFiles() : step.effects.files)
      files[file.path] = {file.path, file.action == "deleted" || fs::is_directory(file.path) ? "" : "left out:"};
    for (const SavedFigure& figure : step.edit().isRolledBack ? std::vector<SavedFigure>() : step.edit().figures)
      for (const auto& [path, content] : figure.contents)
        files.erase(fs::weakly_canonical(path).string());
    if (!step.edit().untracked.empty())
      remarks.push_back(fmt::format("left out: any file from step {}, which {}", id, listed(step.edit().untracked, 3)));
  }
  WrittenFiles leftOut;
  for (const auto& [path, file] : files)
    if (!file.action.empty())
      leftOut.push_back(file);
  for (const std::string& text : summariseWrittenFiles(leftOut))
    remarks.push_back(text + ", which was not written by SaveScreenshot or SaveAnimation");
  return remarks;
}

std::vector<SceneAtFigure> scenesAtFigures(History& history, const Selection& selection, Strings& remarks) {
  std::vector<SceneAtFigure> stages{{selection.snapshot.id()}}; // Newest first, so that a file gets its last content.
  std::set<std::string> paths;
  const std::vector<StepId> task = lastTaskOf(history, selection.line);
  for (auto id = task.rbegin(); id != task.rend(); ++id) {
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

bool isStillOnDisk(const std::string& path, const Fingerprint& then) {
  const std::optional<platform::FileStatus> status = platform::statusOf(path);
  const bool hasContent = status && status->isReadableFile && then.content != Hash::None;
  return status && then.isSameFileAs({status->size, status->seconds, status->nanoseconds,
                                      hasContent ? hashOf(readFile(path)) : Hash::None});
}

/// What a state file, through which the script is made and checked, has no place for.
void noteWhatIsLeftOut(const Scene& scene, Strings& remarks) {
  for (const ProxyKey key : scene.proxies()) {
    const ProxyRecord& record = scene.proxy(key);
    if (!record.selections.empty())
      remarks.push_back("the selection in " + labelOf(scene, key) + " is left out");
    if (!record.camera.empty())
      remarks.push_back("some of the camera of " + labelOf(scene, key) + " is left out");
    if (record.kind() == ProxyKind::View && !record.values("ViewTime").empty() &&
        record.values("ViewTime") != scene.proxy(keys::kTimeKeeper).values("Time"))
      remarks.push_back("the ViewTime of " + labelOf(scene, key) + " is left out");
    for (const auto& [path, stamp] : record.files)
      if (stamp && !isStillOnDisk(path, stamp->file))
        remarks.push_back(path + " is no longer as it was when " + labelOf(scene, key) + " read it");
    const bool givesData =
        record.kind() == ProxyKind::Source || (record.kind() == ProxyKind::Helper && isInUse(scene, key));
    if (givesData && (record.output.run || record.output.seed != 0))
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

/// Copies what was really saved to where the check looks for it: `saved/FIGURE/NAME`, with figures counted from 0.
void collectSavedFigures(History& history, const std::vector<SceneAtFigure>& stages, const fs::path& folder,
                         Strings& remarks) {
  int number = 0;
  for (const SceneAtFigure& stage : stages)
    for (const SavedFigure& figure : stage.figures) {
      const fs::path place = folder / std::to_string(number++);
      fs::create_directories(place);
      Strings lost = figure.contents.empty() ? Strings{figure.path} : Strings();
      for (const auto& [path, content] : figure.contents)
        if (const std::optional<std::string> bytes = findContent(history.database(), path, content))
          writeFile(place / fs::path(path).filename(), *bytes);
        else
          lost.push_back(path);
      if (!lost.empty())
        remarks.push_back(listed(lost, 3) + " could not be compared, since what was saved is no longer there");
    }
}

} // namespace

Exported toSceneScript(History& history, const Selection& selection, bool verifies) {
  if (!selection.snapshot.scene())
    throw std::invalid_argument("this format needs a native snapshot, and none was taken at that point");
  Exported exported;
  const ScratchFolder folder;
  JsonValue jobs;
  Strings filesLeftOut = describeOtherFiles(history, selection);
  const std::vector<SceneAtFigure> stages = scenesAtFigures(history, selection, filesLeftOut);
  const auto sceneOf = [&](const SceneAtFigure& stage) { // The live scene may not be stored yet.
    return (stage.scene == selection.snapshot.id() ? selection.snapshot : history.snapshots().load(stage.scene))
        .scene();
  };
  for (const SceneAtFigure& stage : stages)
    jobs.push_back(jobFor(*sceneOf(stage), folder / fmt::format("{}.pvsm", jobs.size()), stage.figures));
  noteWhatIsLeftOut(*selection.snapshot.scene(), exported.remarks);
  writeFile(folder / "jobs.json", dump(jobs));
  for (const std::string name : {"scene_check.py", "scene_facts.py", "scene_script.py"})
    writeFile(folder / name, resources::exportFiles().at("export/" + name));
  // A programmable filter fills __main__ with NumPy's names, such as `any` and `max`, so nothing of ours lives there.
  writeFile(folder / "main.py", "import scene_check\nscene_check.main()\n");
  if (verifies)
    collectSavedFigures(history, stages, folder / "saved", exported.remarks);

  // Each in a process of its own, so that nothing of the one can make up for what the next lacks.
  const auto run = [&](const char* task, const char* result) {
    const std::string failure = fmt::format("pvpython failed to {} the scene; use pvsm or py", task);
    return JsonValue::parse(runPvpython(folder / "main.py", {task}, folder / result, failure, selection.whileWaiting));
  };
  run("read", "facts.json");
  const JsonValue written = run("write", "script.json");
  for (const std::string& text : describeCleanedCopies(selection))
    exported.content += pythonComment(text);
  exported.content += textOf(written, "script");
  for (const JsonValue& remark : verifies ? run("check", "differences.json") : written["differences"])
    exported.remarks.push_back(remark);
  if (verifies)
    exported.isVerified = exported.remarks.empty();
  append(exported.remarks, filesLeftOut);
  return exported;
}

} // namespace pvmcp
