#include "engine/ParaViewEngine.h"

#include "common/ScopeExit.h"
#include "engine/MessageCapture.h"
#include "engine/ResultCollector.h"
#include "engine/ScriptRunner.h"
#include "engine/findings/SceneJudge.h"
#include "engine/inspect/Catalog.h"
#include "engine/inspect/Diagnosis.h"
#include "engine/inspect/Inspection.h"
#include "engine/inspect/Measurer.h"
#include "engine/inspect/Phrases.h"
#include "engine/inspect/Presets.h"
#include "engine/python/Interrupter.h"
#include "engine/python/PythonBridge.h"
#include "engine/render/Marking.h"
#include "engine/render/Screenshots.h"
#include "engine/snapshot/SceneRestorer.h"
#include "engine/snapshot/Tracker.h"

#include <vtkPythonInterpreter.h>
#include <vtkSMProxyManager.h>

namespace pvmcp {
namespace {

class ParaViewEngine : public Engine {
public:
  ParaViewEngine(Host& host, Activity& activity, std::function<JsonValue(const Request&)> command)
      : host_(host), activity_(activity), tracker_(host, files_), interrupter_(activity, host), frames_(host),
        measurer_([this](const std::string& function, const JsonValue& arguments) {
          return python().call(function, arguments);
        }),
        judge_(host, frames_, [this](const ColoredArray& array) { return measurer_.percentiles(array); }),
        command_(std::move(command)) {
    vtkPythonInterpreter::Initialize();
    try {
      PythonBridge::Callbacks callbacks;
      callbacks.command = [this](const std::string& type, const JsonValue& params) { return command_({type, params}); };
      callbacks.tick = [this] { return interrupter_.tick(); };
      callbacks.keyAt = [this](std::uintptr_t address) { return numberOf(tracker_.keyAt(address)); };
      callbacks.idOf = [this](std::int64_t number) {
        const ProxyKey key{number};
        return tracker_.isInScene(key) && tracker_.proxy(key) ? tracker_.proxy(key)->GetGlobalID() : 0;
      };
      callbacks.checkProgress = [this](const std::string& task, double fraction) {
        if (!task.empty())
          activity_.setProgress(task, fraction);
        if (interrupter_.isInStep())
          pause();
      };
      callbacks.reloadReader = [this](unsigned id) { tracker_.recorder().readerFiles().reload(proxyWithId(id)); };
      callbacks.summarise = summariseSource;
      callbacks.markScene = [this](const std::vector<unsigned>& ids) { return collector_.mark(ids); };
      scripts_.addTo(callbacks);
      callbacks.hasWindow = host.hasWindow();
      python_.emplace(callbacks);
      tracker_.recorder().repeatability().unrepeatableNameIn = [this](const std::string& code) {
        return code.empty() ? "" : python_->call("unrepeatable_name", {{"code", code}}).get<std::string>();
      };
    } catch (const std::runtime_error& error) {
      pythonFault_ = error.what();
    }
  }

  std::string version() override { return paraViewVersion().text(); }
  std::string pythonFault() override { return pythonFault_; }

  Outcome execute(const Script& script) override { return scripts_.run(script); }

  OpeningCode prepareOpening(const JsonValue& request) override {
    return runQuery([&] { return python().call("prepare_opening", request); });
  }

  std::string rewriteTask(const std::string& function, const JsonValue& arguments) override {
    return runQuery([&] { return python().call(function, arguments); });
  }

  Findings diagnose(const Changes& changes, const Outcome& outcome) override {
    std::vector<Edited> proxies;
    const auto add = [&](vtkSMProxy* proxy) {
      if (!proxy || anyOf(proxies, [&](const Edited& other) { return other.proxy == proxy; }))
        return;
      proxies.push_back({proxy});
      for (const auto& [key, property] : outcome.assignments)
        if (key == tracker_.keyAt(proxy))
          proxies.back().assigned.push_back(property);
    };
    for (const Change& change : changes) {
      if (change.isIncidental() || change.kind == ChangeKind::Removed || change.kind == ChangeKind::Hidden)
        continue;
      add(tracker_.proxy(change.key));
      for (const Named& source : change.source.empty() ? std::vector<Named>() : registered(ProxyKind::Source))
        if (source.name == change.source && (change.kind == ChangeKind::Shown || !contains(change.subject, " display")))
          add(source.proxy);
    }
    Findings findings;
    for (const Edited& edited : proxies) // These come first, since they are the cause of any others.
      if (std::optional<Finding> finding =
              judgeFilter(edited.proxy, [this](const Port& port) { return measurer_.fingerprintOfPoints(port); }))
        findings.push_back(std::move(*finding));
    append(findings, diagnoseProxies(proxies, outcome, files_));
    return findings;
  }

  VariableChanges moveVariables(const LineChange& change) override {
    tracker_.capture();
    return python().call("follow_scene", {{"departed", tracker_.takeDeletedProxies()},
                                          {"leaving", change.leaving},
                                          {"entering", change.entering},
                                          {"as_step", change.asStep}});
  }
  Strings takeBackCode(StepId step, const Strings& variables) override {
    tracker_.capture();
    return python().call("take_back",
                         {{"departed", tracker_.takeDeletedProxies()}, {"step", step}, {"variables", variables}});
  }

  std::vector<RiskyLine> riskyLinesOf(const std::string& code) override {
    std::vector<RiskyLine> lines;
    for (const JsonValue& line : python_ ? python_->call("risky_lines", {{"code", code}}) : JsonValue())
      lines.push_back({line.at(0), line.at(1), line.at(2)});
    return lines;
  }

  Strings resetNamespace() override { return python().call("reset_namespace"); }

  ScenePtr capture() override { return tracker_.capture(); }
  ScenePtr captureAfresh() override { return tracker_.capture(true); }
  Snapshot captureScript() override { return Snapshot::ofScript(python().call("take_script")); }

  Restoration restore(const Snapshot& target, const RestoreOptions& options) override {
    const Host::Scope editing = host_.beginEditing();
    const MessageCapture capture;
    if (python_)
      python_->call("prepare_for_restore", {{"departed", tracker_.takeDeletedProxies()}});
    Restoration restoration =
        target.scene() ? restoreScene(tracker_, host_, files_, *target.scene(), options) : runScript(target.script());
    host_.takeDeclinedDialogs(); // They offer defaults for what the restore sets anyway.
    restoration.messages = capture.messages();
    return restoration;
  }

  void releaseUndoneData(std::int64_t mostAgeMs, std::int64_t mostBytes) override {
    tracker_.releaseUndoneData(mostAgeMs, mostBytes);
    platform::releaseFreedMemory();
  }

  void publishChanges() override {
    host_.publishChanges([this](vtkSMProxy* view) { return frames_.isCurrent(view); });
  }
  std::string presetOf(const Values& colorPoints) override { return presetWithColors(colorPoints); }

  JsonValue inspect(const std::string& source, std::size_t maxBytes) override {
    return inspectPipeline(source, maxBytes);
  }
  bool areFilesLocal() override { return ServerFiles::areLocal(); }

  JsonValue arrayStatistics(const DataQuery& query) override {
    return runQuery([&] { return measurer_.statistics(query); });
  }
  JsonValue measure(const DataQuery& query) override {
    return runQuery([&] { return measurer_.measure(query); });
  }
  FoundResults takeResults() override { return collector_.takeResults(python().call("take_results")); }

  JsonValue outlines(const Strings& models) override {
    const Host::Scope editing = host_.beginEditing();
    const MessageCapture capture; // The step that measured has reported the reader's complaints.
    return python().call("outlines", {{"names", models}});
  }

  std::optional<FileStamps> serverStamps(const FileStamps& earlier) override {
    files_.forget();
    return ServerFiles::areLocal() ? std::nullopt : std::optional(files_.currentStamps(earlier));
  }

  JsonValue selections() override { return measurer_.selections(); }

  Strings describeChangedFiles(const std::string& source) override {
    const ScenePtr scene = vtkSMProxyManager::GetProxyManager()->GetActiveSession() ? tracker_.capture() : nullptr;
    Strings hints;
    for (const ProxyKey key : scene ? scene->readers() : std::vector<ProxyKey>()) {
      vtkSMProxy* reader = tracker_.proxy(key);
      if (scene->proxy(key).kind() != ProxyKind::Source || (!source.empty() && !dependsOn(findSource(source), reader)))
        continue;
      if (const Strings changes = tracker_.recorder().readerFiles().changesSinceRead(reader); !changes.empty())
        hints.push_back(fmt::format("{} holds old data: since it was read, {}. Mend: `ReloadFiles({})`",
                                    subjectOf(reader), listed(changes, 3), codeFor(reader)));
    }
    return foldedAlike(hints);
  }

  Picture screenshot(const ScreenshotRequest& wanted) override {
    const Host::Scope editing = host_.beginEditing();
    Picture picture = takeScreenshot(host_, frames_, wanted);
    measurer_.notePicture(picture);
    return picture;
  }
  std::string thumbnail() override { return takeThumbnail(host_, frames_); }

  std::shared_ptr<void> holdScreen() override {
    ++screenHolds_;
    return {nullptr, [this, notPainted = host_.holdPainting()](void*) {
              if (--screenHolds_ == 0 && vtkSMProxyManager::GetProxyManager()->GetActiveSession()) {
                const MessageCapture capture;
                updateViews();
                frames_.drawAll();
                publishChanges();
              }
            }};
  }

  std::shared_ptr<void> mark(const Sketch& sketch, const std::string& label, std::optional<double> time) override {
    return markInView(host_, sketch, label, time);
  }

  std::optional<Picture> reproduce(const std::vector<Tile>& tiles) override {
    const MessageCapture capture; // A file that only has a picture's name is left out, and opens no Output Messages.
    return reproduceTiles(tiles);
  }

  Findings judgePictures() override {
    const Host::Scope editing = host_.beginEditing();
    Findings findings = judge_.judge();
    // Text that was right in the file is right, whatever the window's size and palette make of it.
    eraseIf(findings, [&](const Finding& finding) {
      return isAboutText(finding.code) && scripts_.hasJudgedAsSaved(finding.view);
    });
    return findings;
  }

  std::size_t catalogVersion() override { return catalogSize(); }

  std::vector<CatalogEntry> catalog() override {
    std::vector<CatalogEntry> entries = proxyCatalog();
    append(entries, python().call("list_functions").get<std::vector<CatalogEntry>>());
    return entries;
  }

  std::string reference(const std::string& kind, const std::string& name) override {
    return kind == "function" || kind == "method"
               ? python().call("describe_function", {{"name", name}}).get<std::string>()
               : proxyReference(kind, name);
  }

private:
  PythonBridge& python() {
    if (!python_)
      throw std::runtime_error(pythonFault_);
    return *python_;
  }

  void pause() {
    if (interrupter_.tick())
      throw QueryStopped();
  }

  /// One that may take long: it shows its progress, and can be stopped.
  JsonValue runQuery(const std::function<JsonValue()>& query) {
    const Host::Scope editing = host_.beginEditing();
    const MessageCapture capture;
    bool isStopped = false;
    activity_.beginInterruptible(0);
    interrupter_.beginStep();
    const ScopeExit done([&] {
      interrupter_.endStep(Interrupter::Aborted::StayShown);
      activity_.endInterruptible(isStopped);
    });
    try {
      JsonValue result = query();
      setIfAny(result, "messages", capture.messages());
      if (!interrupter_.tick()) // A filter that was aborted has given only a part.
        return result;
    } catch (const std::exception&) {
      if (!interrupter_.tick())
        throw;
    }
    isStopped = true;
    throw QueryStopped();
  }

  /// The script starts by resetting the session, so a native state is the way back if it then fails.
  Restoration runScript(const std::string& script) {
    const ScenePtr start = tracker_.capture();
    const std::string error = python().call("run_script", {{"script", script}});
    Restoration restoration;
    if (error.empty()) {
      updateViews();
      host_.finishPendingUpdates();
      restoration.lost = {"whatever smstate leaves out, such as hidden displays, links and selections"};
    } else {
      restoration = restoreScene(tracker_, host_, files_, *start, {true});
      restoration.mismatches.insert(restoration.mismatches.begin(), "the snapshot's script raised " + error);
    }
    restoration.isDone = error.empty();
    return restoration;
  }

  Host& host_;
  Activity& activity_;
  ServerFiles files_;
  Tracker tracker_;
  ResultCollector collector_{tracker_};
  Interrupter interrupter_;
  Frames frames_;
  Measurer measurer_;
  SceneJudge judge_;
  ScriptRunner scripts_{host_,        activity_, tracker_, collector_,
                        interrupter_, frames_,   judge_,   [this]() -> PythonBridge& { return python(); }};
  std::function<JsonValue(const Request&)> command_;
  std::optional<PythonBridge> python_;
  int screenHolds_ = 0;
  std::string pythonFault_;
};

} // namespace

std::unique_ptr<Engine> makeParaViewEngine(Host& host, Activity& activity,
                                           std::function<JsonValue(const Request&)> command) {
  return std::make_unique<ParaViewEngine>(host, activity, std::move(command));
}

} // namespace pvmcp
