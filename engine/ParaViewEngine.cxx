#include "engine/ParaViewEngine.h"

#include "common/Files.h"
#include "common/ScopeExit.h"
#include "common/platform/Platform.h"
#include "engine/MessageCapture.h"
#include "engine/ResultCollector.h"
#include "engine/findings/SceneJudge.h"
#include "engine/inspect/Catalog.h"
#include "engine/inspect/Diagnosis.h"
#include "engine/inspect/Inspection.h"
#include "engine/inspect/Measurer.h"
#include "engine/inspect/MisleadingFilters.h"
#include "engine/inspect/NetCdfHeader.h"
#include "engine/inspect/Phrases.h"
#include "engine/inspect/Presets.h"
#include "engine/inspect/Readers.h"
#include "engine/python/Interrupter.h"
#include "engine/python/PythonBridge.h"
#include "engine/python/PythonRun.h"
#include "engine/render/Screenshots.h"
#include "engine/snapshot/SceneRestorer.h"
#include "engine/snapshot/Tracker.h"

#include <vtkPythonInterpreter.h>
#include <vtkSMProxyManager.h>
#include <vtkSMSession.h>
#include <vtkSMSessionProxyManager.h>

namespace pvmcp {
namespace {

constexpr std::size_t kMostEffects = 50;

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
      callbacks.scratchFile = [this](const std::string& name) {
        return ((scratch_ ? *scratch_ : scratch_.emplace()) / name).string();
      };
      callbacks.checkProgress = [this](const std::string& task, double fraction) {
        if (!task.empty())
          activity_.setProgress(task, fraction);
        if (interrupter_.isInStep())
          pause();
      };
      callbacks.noteFigure = [this](const JsonValue& figure) {
        SavedFigure& saved = savedFigures_.emplace_back(figure, tracker_.capture()).first;
        for (const std::string& file : figure.at("files").get<Strings>())
          saved.contents[file] = hashOf(readFile(file));
      };
      callbacks.reloadReader = [this](unsigned id) { tracker_.recorder().readerFiles().reload(proxyWithId(id)); };
      callbacks.nextCode = [this] { return script_ && script_->nextCode ? script_->nextCode() : ""; };
      callbacks.ask = [this](const JsonValue& question) {
        return script_ && script_->answer ? script_->answer(question)
                                          : JsonValue{{"error", "this needs a study's worker"}};
      };
      callbacks.markScene = [this](const std::vector<unsigned>& ids) { return collector_.mark(ids); };
      callbacks.runsCases = host.runsCases();
      callbacks.watchSaving = [this](unsigned id) { judge_.watchSaving(proxyWithId(id)); };
      callbacks.judgeSaved = [this](unsigned id, const std::string& file) {
        append(savedFindings_, judge_.judgeSaved(proxyWithId(id), file));
        viewsJudgedAsSaved_.insert(nameIn(ProxyKind::View, proxyWithId(id)));
      };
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

  Outcome execute(const Script& script) override {
    const Host::Scope editing = host_.beginEditing();
    const MessageCapture capture;
    const std::uint64_t revision = tracker_.revision();
    Outcome outcome;
    std::optional<Strings> hidden;
    {
      interrupter_.beginStep();
      const ScopeExit done([&] { hidden = interrupter_.endStep(Interrupter::Aborted::AreHidden); });
      runCode(script, outcome);
      if (tracker_.revision() != revision && !outcome.interrupted && !outcome.mustRollBack)
        updateViewsAfterStep(outcome);
    }
    outcome.interrupted = outcome.interrupted || hidden;
    if (tracker_.revision() != revision && !outcome.interrupted && !outcome.mustRollBack)
      finishEdits(script);
    noteAssignments(outcome);
    if (hidden && !hidden->empty())
      outcome.hints.push_back("Hidden, because showing it would run the stopped filter again: " + listed(*hidden, 5));
    for (const std::string& dialog : host_.takeDeclinedDialogs())
      if (!isAboutAutomaticCategories(dialog, outcome.assignments))
        outcome.hints.push_back("ParaView opened a dialog, which was declined: " + dialog);
    scratch_.reset();
    outcome.out += capture.printed();
    outcome.messages = capture.messages();
    return outcome;
  }

  void runStoppably(const std::function<void(const std::function<void()>&)>& work) override {
    runQuery([&] {
      work([this] { pause(); });
      return JsonValue::object();
    });
  }

  Findings diagnose(const Changes& changes, const Outcome& outcome) override {
    std::vector<Edited> proxies;
    const auto add = [&](vtkSMProxy* proxy) {
      if (!proxy ||
          std::any_of(proxies.begin(), proxies.end(), [&](const Edited& other) { return other.proxy == proxy; }))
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
  JsonValue summarise(const std::string& source) override { return summariseSource(source); }
  Strings sourceNames() override { return namesOf(registered(ProxyKind::Source)); }

  JsonValue arrayStatistics(const DataQuery& query) override {
    return runQuery([&] { return measurer_.statistics(query); });
  }
  JsonValue measure(const DataQuery& query) override {
    return runQuery([&] { return measurer_.measure(query); });
  }
  FoundResults takeResults() override { return collector_.takeResults(python().call("take_results")); }

  std::optional<FileStamps> serverStamps(const FileStamps& earlier) override {
    files_.forget();
    return ServerFiles::areLocal() ? std::nullopt : std::optional(files_.currentStamps(earlier));
  }

  Survey survey(const std::string& source) override { return measurer_.survey(source); }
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

  std::optional<Picture> reproduce(const std::vector<Tile>& tiles) override {
    const MessageCapture capture; // A file that only has a picture's name is left out, and opens no Output Messages.
    return reproduceTiles(tiles);
  }

  Findings judgePictures() override {
    const Host::Scope editing = host_.beginEditing();
    Findings findings = judge_.judge();
    // Text that was right in the file is right, whatever the window's size and palette make of it.
    findings.erase(std::remove_if(findings.begin(), findings.end(),
                                  [&](const Finding& finding) {
                                    return isAboutText(finding.rule) && viewsJudgedAsSaved_.count(finding.view) != 0;
                                  }),
                   findings.end());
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

  bool isLocal() override {
    files_.forget();
    return ServerFiles::areLocal();
  }
  bool fileExists(const std::string& path) override { return files_.exists(path); }
  Strings listFolder(const std::string& folder) override { return files_.list(folder); }
  std::vector<ReaderNames> readersFor(const std::string& path, const std::string& extension) override {
    const MessageCapture capture; // Some readers complain when they are only asked.
    return findReaders(path, extension);
  }
  ReaderNames readerNamed(const std::string& name) override { return findReaderNamed(name); }
  std::vector<NetCdfVariable> netCdfVariables(const std::string& path) override { return readNetCdfHeader(path); }
  std::string explainUnreadable(const std::string& path) override { return explainUnreadableFile(path); }

private:
  PythonBridge& python() {
    if (!python_)
      throw std::runtime_error(pythonFault_);
    return *python_;
  }

  void runCode(const Script& script, Outcome& outcome) {
    const auto noteIn = [](Strings& list, const char* rest) {
      return [&list, rest](const std::string& what) {
        const std::string text = shortened(replaced(trimmed(what), "\n", "; "), 200);
        if (list.size() <= kMostEffects && std::count(list.begin(), list.end(), text) == 0)
          list.push_back(list.size() < kMostEffects ? text : rest);
      };
    };
    const auto mayHaveEffect = [this, main = std::this_thread::get_id()](const std::string& effect) {
      const std::optional<bool> isAllowed = activity_.mayHaveEffect(effect);
      if (!isAllowed && std::this_thread::get_id() == main)
        interrupter_.tick(); // The window shows the question, and takes the answer.
      return isAllowed;
    };
    const auto noteUntracked = [&, main = std::this_thread::get_id()](const std::string& what) {
      const std::size_t known = outcome.untracked.size();
      noteIn(outcome.untracked, "ran or did more than is listed")(what);
      if (outcome.untracked.size() > known && std::this_thread::get_id() == main)
        script.untrackedGrew(outcome.untracked);
    };
    if (vtkSMProxyManager::GetProxyManager()->GetActiveSession())
      judge_.noteStepBegins();
    savedFindings_.clear();
    viewsJudgedAsSaved_.clear();
    script_ = &script;
    const ScopeExit done([this] { script_ = nullptr; });
    const auto noteOpened = [this](const std::string& path, bool writes) { collector_.noteOpened(path, writes); };
    JsonValue result;
    try {
      const Host::Scope watched = frames_.whileCodeRuns();
      result =
          python().run({{"code", script.code},
                        {"step", script.step},
                        {"arguments", script.arguments},
                        {"may_be_taken_back", script.mayBeTakenBack},
                        {"judges_figures", script.judgesFigures},
                        {"starts_task", script.startsTask},
                        {"is_recipe", script.isRecipe},
                        {"departed", tracker_.takeDeletedProxies()}},
                       {script.files, noteUntracked, noteIn(outcome.hosts, "more hosts"), noteOpened, mayHaveEffect});
    } catch (const ExceptionThroughPython& error) {
      result = python().call("finish_abandoned_run");
      recoverFrom(error, outcome);
    }
    const auto run = result.get<PythonRun>();
    outcome.out = run.out;
    outcome.err = run.err;
    outcome.error += run.error;
    outcome.traceback = run.traceback;
    outcome.value = run.value;
    outcome.variables = run.variables;
    outcome.interrupted = run.interrupted;
    outcome.needs = run.needs;
    outcome.picturedViews = run.picturedViews;
    outcome.savedFigures = std::exchange(savedFigures_, {});
    outcome.results = collector_.takeResults(run.found);
    outcome.readByPython = collector_.takeFilesRead();
    outcome.unseenInput = run.unseenInput;
    assigned_ = run.assigned;
    append(outcome.untracked, run.untracked);
    append(outcome.hints, run.hints);
    outcome.findings = run.findings;
    for (const Finding& finding : savedFindings_) // A loop that saves many files would repeat them.
      if (std::none_of(outcome.findings.begin(), outcome.findings.end(),
                       [&](const Finding& other) { return other.id() == finding.id() && other.view == finding.view; }))
        outcome.findings.push_back(finding);
    for (const PythonRun::Picture& figure : run.figures) {
      outcome.figures.push_back({figure.path});
      for (const auto& [label, png] : figure.tiles)
        outcome.figures.back().tiles.push_back({label, "", fromBase64(png)});
    }
  }

  void finishEdits(const Script& script) {
    host_.finishPendingUpdates();
    if (script.drawsViews)
      frames_.drawAll();
  }

  void noteAssignments(Outcome& outcome) {
    if (!assigned_.empty())
      tracker_.capture(); // Gives the new proxies their keys.
    for (const auto& [id, property, hasChanged] : std::exchange(assigned_, {})) {
      vtkSMProxy* proxy = proxyWithId(id);
      if (proxy)
        outcome.reassignments.emplace(tracker_.keyAt(proxy), property);
      if (proxy && hasChanged) {
        outcome.assignments.emplace(tracker_.keyAt(proxy), property);
        judge_.noteAssignment(proxy, property);
      }
    }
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

  /// The color map editor also finds fault with the categories that ParaView itself has made, as for blocks.
  static bool isAboutAutomaticCategories(const std::string& dialog, const PropertySet& assignments) {
    return contains(dialog, "discrete values") &&
           std::none_of(assignments.begin(), assignments.end(),
                        [](const auto& assigned) { return assigned.second == "IndexedLookup"; });
  }

  static void updateViewsAfterStep(Outcome& outcome) {
    try {
      updateViews();
    } catch (const std::exception& error) {
      recoverFrom(error, outcome);
    }
  }

  /// ParaView does not expect exceptions, so it is left in the middle of what it did.
  static void recoverFrom(const std::exception& error, Outcome& outcome) {
    vtkSMSession* session = proxyManager().GetSession();
    while (session->GetPendingProgress()) // The window takes no input until then.
      session->CleanupPendingProgress();
    outcome.error = Outcome::kThrown + std::string(error.what());
    outcome.mustRollBack = true;
    outcome.hints.emplace_back(
        "What threw would do so again, so the step is rolled back. Should ParaView misbehave from "
        "here on, restart it and restore to before this step.");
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
  std::optional<ScratchFolder> scratch_; ///< For the running step.
  Tracker tracker_;
  ResultCollector collector_{tracker_};
  Interrupter interrupter_;
  Frames frames_;
  Measurer measurer_;
  SceneJudge judge_;
  std::function<JsonValue(const Request&)> command_;
  const Script* script_ = nullptr; ///< Of the running step.
  std::optional<PythonBridge> python_;
  int screenHolds_ = 0;
  std::vector<std::pair<SavedFigure, ScenePtr>> savedFigures_; ///< By the running step.
  Findings savedFindings_;                                     ///< About those figures.
  std::set<std::string> viewsJudgedAsSaved_;                   ///< Since the latest step began.
  std::string pythonFault_;
  std::vector<PythonRun::Assignment> assigned_; ///< By the running step.
};

} // namespace

std::unique_ptr<Engine> makeParaViewEngine(Host& host, Activity& activity,
                                           std::function<JsonValue(const Request&)> command) {
  return std::make_unique<ParaViewEngine>(host, activity, std::move(command));
}

} // namespace pvmcp
