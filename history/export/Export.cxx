#include "history/export/Export.h"

#include "common/Files.h"
#include "common/ParaViewPrograms.h"
#include "history/HistoryEntry.h"
#include "history/OutsideEffects.h"
#include "history/Overview.h"
#include "history/export/Formats.h"
#include "history/files/CleanedCopies.h"
#include "scene/PythonText.h"
#include "scene/SceneCode.h"
#include "scene/StateFile.h"

namespace pvmcp {
namespace {

constexpr int kJsonExportFormat = 1;

Selection select(History& history, const ExportRequest& request) {
  Selection selection;
  StepId head = StepId::None;
  Hash snapshot = Hash::None;
  if (request.step != StepId::None) {
    const Step step = history.step(request.step);
    selection.recording = chooseRecording(history, step.recording);
    head = request.before ? step.parent : step.edit().trial ? step.id : step.headAfter();
    snapshot = request.before ? step.before : step.after;
  } else {
    selection.recording = chooseRecording(history, request.recording);
    head = selection.recording.head;
    if (const std::optional<Step> last = history.find(lastSceneStep(history, selection.recording.id)))
      snapshot = last->after;
  }
  selection.line = history.line(request.live ? request.live->head : head);
  selection.whileWaiting = request.whileWaiting;
  for (auto id = selection.line.rbegin(); snapshot == Hash::None && id != selection.line.rend(); ++id) {
    const Step step = history.step(*id);
    snapshot = step.status == StepStatus::Crashed ? step.before : step.after;
    if (step.kind() == StepKind::Edit)
      break;
  }
  selection.snapshot = request.live ? request.live->snapshot : history.snapshots().load(snapshot);
  return selection;
}

std::string stateFileOf(const Selection& selection) {
  if (!selection.snapshot.scene())
    throw std::invalid_argument("this format needs a native snapshot, and none was taken at that point");
  return toStateFile(*selection.snapshot.scene());
}

/// smstate works on a live pipeline alone, so a pvpython of its own loads the state first.
std::string smstateScript(const Selection& selection) {
  if (!selection.snapshot.script().empty())
    return selection.snapshot.script();
  const ScratchFolder folder;
  writeFile(folder / "state.pvsm", stateFileOf(selection));
  writeFile(folder / "convert.py", "import pathlib\nfrom paraview import simple, smstate\n"
                                   "here = pathlib.Path(__file__).parent\nsimple.LoadState(str(here / 'state.pvsm'))\n"
                                   "(here / 'state.py').write_text(smstate.get_state(), 'utf-8')\n");
  return runPvpython(folder / "convert.py", {}, folder / "state.py", "smstate cannot write this state; use pvsm or py",
                     selection.whileWaiting);
}

std::string toRecord(History& history, const Selection& selection) {
  JsonValue record{{"format", kJsonExportFormat},
                   {"recording",
                    {{"id", selection.recording.id},
                     {"started_ms", selection.recording.startedMs},
                     {"paraview", selection.recording.paraview}}},
                   {"line", selection.line}};
  record["steps"] = JsonValue::array();
  record["pictures"] = record["states"] = record["records"] = JsonValue::object();
  ScenePtr previous = std::make_shared<Scene>();
  const auto addState = [&](Hash id) {
    if (id == Hash::None)
      return JsonValue();
    const std::string name = fmt::to_string(id);
    if (!record["states"].contains(name)) {
      const ScenePtr state = history.snapshots().load(id).records();
      JsonValue changed = JsonValue::object();
      for (const ProxyKey key : differingKeys(*previous, *state)) {
        const RecordPtr entry = state->stored(key);
        changed[fmt::to_string(key)] = entry ? JsonValue(fmt::to_string(entry->hash())) : JsonValue();
        if (entry)
          record["records"][fmt::to_string(entry->hash())] = JsonValue::parse(entry->text());
      }
      record["states"][name] = {
          {"base", previous->id() == Hash::None ? JsonValue() : JsonValue(fmt::to_string(previous->id()))},
          {"records", changed}};
      previous = state;
    }
    return JsonValue(name);
  };
  for (const StepId id : stepsOf(history, selection)) {
    const Step step = history.step(id);
    JsonValue entry = entryOf(step);
    entry["state_before"] = addState(step.before);
    entry["state_after"] = addState(step.after);
    if (step.picture != Hash::None) {
      entry["picture"] = fmt::to_string(step.picture);
      record["pictures"][fmt::to_string(step.picture)] = toBase64(history.picture(step.picture));
    }
    record["steps"].push_back(std::move(entry));
  }
  return dump(record, 1) + "\n";
}

/// The code in the imported scenes that a pvpython would load. That of the live scene has been agreed to.
void refuseImportedCode(History& history, const Selection& selection, const ExportRequest& request) {
  std::set<std::string> code;
  const Scene known = request.live && request.live->snapshot.scene() ? *request.live->snapshot.scene() : Scene();
  const auto addCodeOf = [&](const Snapshot& snapshot) {
    for (const std::string& piece : snapshot.scene() ? codeIn(*snapshot.scene(), known) : Strings())
      code.insert(piece);
    for (const ProxyKey key :
         snapshot.scene() ? snapshot.scene()->fromPluginsAndCustomFilters() : std::vector<ProxyKey>())
      if (const std::string& plugin = snapshot.scene()->proxy(key).definition.pluginPath; !plugin.empty())
        code.insert("LoadPlugin(" + dump(plugin) + ")");
  };
  bool isImported = request.step != StepId::None && history.step(request.step).effects.isImported;
  for (const StepId id : selection.line) {
    const Step step = history.step(id);
    isImported = isImported || step.effects.isImported;
    for (const SavedFigure& figure : step.effects.isImported ? step.edit().figures : std::vector<SavedFigure>()) {
      addCodeOf(history.snapshots().load(step.after));
      const auto options = figure.options.items();
      if ((figure.function != "SaveScreenshot" && figure.function != "SaveAnimation") ||
          !allOf(options, [](const auto& one) { return isPythonName(one.key()); }))
        code.insert(figure.function + dump(figure.options));
    }
  }
  if (isImported)
    addCodeOf(selection.snapshot);
  if (!code.empty())
    throw ImportedCode(join({code.begin(), code.end()}, "\n"));
}

Exported exportAs(History& history, const Selection& selection, const ExportRequest& request) {
  if ((request.format == "script" || request.format == "smstate") && !request.runsImportedCode)
    refuseImportedCode(history, selection, request);
  if (request.format == "script")
    return toSceneScript(history, selection, request.verifies);
  if (request.format == "bundle")
    return toBundle(history, selection, request.dataMegabytes);
  if (request.format == "py")
    return toScript(history, selection);
  if (request.format == "pvsm")
    return {stateFileOf(selection)};
  if (request.format == "html")
    return {toReport(history, selection)};
  if (request.format == "json")
    return {toRecord(history, selection)};
  if (request.format == "smstate")
    return {smstateScript(selection)};
  throw std::invalid_argument("unknown format '" + request.format + "'; choose from " + join(exportFormats(), ", "));
}

} // namespace

std::vector<StepId> stepsOf(History& history, const Selection& selection) {
  std::set<StepId> ids(selection.line.begin(), selection.line.end());
  for (const StepOutline& step : history.outline(selection.recording.id))
    ids.insert(step.id);
  return {ids.begin(), ids.end()};
}

std::set<RecordingId> recordingsOf(History& history, const Selection& selection) {
  std::set<RecordingId> recordings{selection.recording.id};
  for (const StepId id : selection.line)
    recordings.insert(history.database().id<RecordingId>("SELECT recording FROM steps WHERE id = ?", id));
  recordings.erase(RecordingId::None);
  return recordings;
}

ResultsByRequest resultsOf(History& history, const Selection& selection) {
  return ResultJudge(history).byRequest(markedSteps(history, selection.line, marks::kHasResults | marks::kStartsTask),
                                        selection.snapshot.scene());
}

ResultsByRequest resultsOf(History& history, const ExportRequest& request) {
  return resultsOf(history, select(history, request));
}

Strings describeCleanedCopies(const Selection& selection) {
  Strings texts;
  for (const auto& [path, stamp] : selection.snapshot.scene() ? filesOf(*selection.snapshot.scene()) : FileStamps())
    if (const std::optional<Original> original = originalOf(path))
      texts.push_back(path + " is a cleaned copy of " + original->path);
  return texts;
}

Strings exportFormats() {
  return {"script", "py", "pvsm", "html", "json", "smstate", "bundle"};
}

Recording chooseRecording(History& history, RecordingId id) {
  std::vector<Recording> recordings = history.recordings();
  std::stable_partition(recordings.begin(), recordings.end(), [](const Recording& r) { return r.live; });
  for (const Recording& recording : recordings)
    if (id == RecordingId::None ? recording.steps > 0 : recording.id == id)
      return recording;
  throw std::invalid_argument(id == RecordingId::None ? "nothing has been recorded yet"
                                                      : "there is no recording " + fmt::to_string(id));
}

Exported exportHistory(History& history, const ExportRequest& request) {
  const Selection selection = select(history, request);
  Exported exported = exportAs(history, selection, request);
  for (const std::string& text : foldedAlike(describeCleanedCopies(selection)))
    exported.remarks.push_back(text);
  return exported;
}

} // namespace pvmcp
