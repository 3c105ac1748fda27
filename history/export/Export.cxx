#include "history/export/Export.h"

#include "common/Files.h"
#include "common/ScopeExit.h"
#include "history/export/Formats.h"

#include <algorithm>

namespace pvmcp {
namespace {

constexpr int kJsonExportFormat = 1;

Selection select(History& history, const ExportRequest& request) {
  Selection selection;
  Id head = 0;
  Hash state = 0;
  if (request.step != 0) {
    const Step step = history.step(request.step);
    selection.recording = chooseRecording(history, step.recording);
    head = request.before ? step.parent : step.kind == StepKind::Move ? step.details.value("head", Id{0}) : step.id;
    state = request.before ? step.before : step.after;
  } else {
    selection.recording = chooseRecording(history, request.recording);
    head = selection.recording.head;
    // After a restore, the state is that of the restore, not that of the line's last step.
    state = history.database().integer("SELECT state_after FROM steps WHERE recording = ? AND kind != 1"
                                       " AND status != 'running' ORDER BY id DESC",
                                       selection.recording.id);
  }
  selection.line = history.line(head);
  for (auto id = selection.line.rbegin(); state == 0 && id != selection.line.rend(); ++id) {
    const Step step = history.step(*id);
    state = step.status == status::kCrashed ? step.before : step.after;
    if (step.kind == StepKind::Edit)
      break;
  }
  selection.state = history.states().load(state);
  return selection;
}

const State& nativeState(const Selection& selection) {
  if (!selection.state || !selection.state->script().empty())
    throw std::invalid_argument("this format needs a native snapshot, and none was taken at that point");
  return *selection.state;
}

/// smstate works on a live pipeline alone, so a pvpython of its own loads the state first.
std::string smstateScript(const Selection& selection) {
  if (selection.state && !selection.state->script().empty())
    return selection.state->script();
  const std::string pvsm = toPvsm(nativeState(selection));
  const fs::path folder = fs::temp_directory_path() / ("paraview-mcp-" + platform::randomHex(8));
  platform::makePrivateFolder(folder);
  const ScopeExit cleanUp([&] {
    std::error_code leftToTheSystem;
    fs::remove_all(folder, leftToTheSystem);
  });
  writeFile(folder / "state.pvsm", pvsm);
  writeFile(folder / "convert.py", "import pathlib\nfrom paraview import simple, smstate\n"
                                   "here = pathlib.Path(__file__).parent\nsimple.LoadState(str(here / 'state.pvsm'))\n"
                                   "(here / 'state.py').write_text(smstate.get_state(), 'utf-8')\n");
  Strings command{"pvpython", "--dr", "--no-mpi", folder / "convert.py"};
  if (environment("DISPLAY").empty() && platform::findProgram("xvfb-run"))
    command.insert(command.begin(), {"xvfb-run", "-a"});
  platform::Process(command, {{}, folder / "log", folder / "log"}).wait(std::chrono::minutes(10));
  if (!fs::exists(folder / "state.py"))
    throw std::invalid_argument("smstate cannot write this state; use pvsm or py. It said:\n" +
                                headAndTail(readFile(folder / "log"), 2000));
  return readFile(folder / "state.py");
}

std::string toRecord(History& history, const Selection& selection) {
  Json record{{"format", kJsonExportFormat},
              {"recording",
               {{"id", selection.recording.id},
                {"started_ms", selection.recording.startedMs},
                {"paraview", selection.recording.paraview}}},
              {"line", selection.line}};
  std::vector<Id> ids = selection.line;
  for (const StepOutline& step : history.outline(selection.recording.id))
    ids.push_back(step.id);
  std::sort(ids.begin(), ids.end());
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());

  record["steps"] = Json::array();
  record["pictures"] = record["states"] = record["records"] = Json::object();
  StatePtr previous = std::make_shared<State>();
  const auto addState = [&](Hash id) {
    if (id == 0)
      return Json();
    const std::string name = std::to_string(id);
    if (!record["states"].contains(name)) {
      const StatePtr state = history.states().load(id);
      Json changed = Json::object();
      for (const Key key : differingKeys(*previous, *state)) {
        const RecordPtr entry = state->find(key);
        changed[std::to_string(key)] = entry ? Json(std::to_string(entry->hash)) : Json();
        if (entry)
          record["records"][std::to_string(entry->hash)] = entry->json();
      }
      record["states"][name] = {{"base", previous->id() == 0 ? Json() : Json(std::to_string(previous->id()))},
                                {"records", changed}};
      previous = state;
    }
    return Json(name);
  };
  for (const Id id : ids) {
    const Step step = history.step(id);
    Json entry = toJson(step);
    entry["state_before"] = addState(step.before);
    entry["state_after"] = addState(step.after);
    if (step.picture != 0) {
      entry["picture"] = std::to_string(step.picture);
      record["pictures"][std::to_string(step.picture)] = toBase64(history.picture(step.picture));
    }
    record["steps"].push_back(std::move(entry));
  }
  return dump(record, 1) + "\n";
}

} // namespace

Strings exportFormats() {
  return {"py", "pvsm", "html", "json", "smstate"};
}

Recording chooseRecording(History& history, Id id) {
  std::vector<Recording> recordings = history.recordings();
  std::stable_partition(recordings.begin(), recordings.end(), [](const Recording& r) { return r.live; });
  for (const Recording& recording : recordings)
    if (id == 0 ? recording.steps > 0 : recording.id == id)
      return recording;
  throw std::invalid_argument(id == 0 ? "nothing has been recorded yet"
                                      : "there is no recording " + std::to_string(id));
}

std::string exportHistory(History& history, const ExportRequest& request) {
  const Selection selection = select(history, request);
  if (request.format == "py")
    return toScript(history, selection);
  if (request.format == "pvsm")
    return toPvsm(nativeState(selection));
  if (request.format == "html")
    return toReport(history, selection);
  if (request.format == "json")
    return toRecord(history, selection);
  if (request.format == "smstate")
    return smstateScript(selection);
  throw std::invalid_argument("unknown format '" + request.format + "'; choose from " + join(exportFormats(), ", "));
}

} // namespace pvmcp
