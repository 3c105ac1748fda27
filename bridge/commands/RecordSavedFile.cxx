#include "bridge/commands/Command.h"
#include "bridge/session/Notices.h"
#include "bridge/session/ResultKeeper.h"
#include "bridge/session/Timeline.h"
#include "common/Files.h"
#include "history/results/Basis.h"
#include "scene/PythonText.h"

namespace pvmcp::commands {

/// The window sends this after File > Save Screenshot or Save Data.
struct RecordSavedFile {
  std::string path;
  Strings created;
  Strings overwritten;
  JsonValue options = JsonValue::object();
  bool isOfAllViews = false;

  void describe(CommandSpec& spec) {
    spec.name = "record_saved_file";
    spec.effect = Effect::AnalystOnly;
    spec.parameters.add("path", path).required();
    spec.parameters.add("created", created);
    spec.parameters.add("overwritten", overwritten);
    spec.parameters.add("options", options);
    spec.parameters.add("all_views", isOfAllViews);
  }

  Done run(const Request& request, Timeline& timeline, Snapshotter& snapshotter, ResultKeeper& results,
           Notices& notices) const {
    const Snapshot now = timeline.recordManualEdits().snapshot;
    Step planned;
    planned.code =
        (isFigureFile(path) ? "SaveScreenshot(" : "SaveData(") + dump(path) + (isOfAllViews ? ", GetLayout()" : "");
    for (const auto& [name, value] : options.items())
      planned.code += isPythonName(name) ? ", " + name + "=" + pythonLiteral(value) : "";
    planned.code += ")";
    StepTransaction transaction(timeline, request, "Saved " + fs::path(path).filename().string(), now,
                                std::move(planned));
    Step& step = transaction.step();
    for (const std::string& file : created)
      step.effects.files.push_back({file, "created"});
    for (const std::string& file : overwritten)
      step.effects.files.push_back({file, "overwritten", false});
    if ((isFigureFile(path) || isTableFile(path)) && fs::exists(path)) {
      Outcome outcome;
      outcome.results = {resultOf(*snapshotter.capture())};
      results.keep(step, outcome);
    }
    notices.reportUnsaved(transaction.commit(now, {}));
    return {true, step.id};
  }

  FoundResult resultOf(const Scene& scene) const {
    const SessionRecord& session = scene.session();
    const ActiveObject* active = findIn(session.active, isFigureFile(path) ? "ActiveView" : "ActiveSources");
    FoundResult found;
    found.result.name = fs::path(found.result.path = path).filename().string();
    found.result.basis.time = timeOf(scene);
    addToBasis(found.result.basis, found.stamps, scene,
               isOfAllViews || !active ? session.views : std::vector{active->current.key});
    return found;
  }
};

CommandMaker makeRecordSavedFile = defineCommand<RecordSavedFile>;

} // namespace pvmcp::commands
