#include "engine/ScriptRunner.h"

#include "common/ScopeExit.h"
#include "engine/MessageCapture.h"

#include <vtkSMProxyManager.h>
#include <vtkSMSession.h>
#include <vtkSMSessionProxyManager.h>

namespace pvmcp {
namespace {

constexpr std::size_t kMostEffects = 50;

/// The color map editor also finds fault with the categories that ParaView itself has made, as for blocks.
bool isAboutAutomaticCategories(const std::string& dialog, const PropertySet& assignments) {
  return contains(dialog, "discrete values") &&
         !anyOf(assignments, [](const auto& assigned) { return assigned.second == "IndexedLookup"; });
}

/// ParaView does not expect exceptions, so it is left in the middle of what it did.
void recoverFrom(const std::exception& error, Outcome& outcome) {
  vtkSMSession* session = proxyManager().GetSession();
  while (session->GetPendingProgress()) // The window takes no input until then.
    session->CleanupPendingProgress();
  outcome.error = "ParaView threw a C++ exception: " + std::string(error.what());
  outcome.mustRollBack = true;
  outcome.hints.emplace_back("What threw would do so again, so the step is rolled back. Should ParaView misbehave from "
                             "here on, restart it and restore to before this step.");
}

void updateViewsAfterStep(Outcome& outcome) {
  try {
    updateViews();
  } catch (const std::exception& error) {
    recoverFrom(error, outcome);
  }
}

} // namespace

void ScriptRunner::addTo(PythonBridge::Callbacks& callbacks) {
  callbacks.scratchFile = [this](const std::string& name) {
    return ((scratch_ ? *scratch_ : scratch_.emplace()) / name).string();
  };
  callbacks.noteFigure = [this](const JsonValue& figure) {
    SavedFigure& saved = savedFigures_.emplace_back(figure, tracker_.capture()).first;
    for (const std::string& file : figure.at("files").get<Strings>())
      saved.contents[file] = hashOf(readFile(file));
  };
  callbacks.knownResults = [this] {
    JsonValue known = JsonValue::object();
    for (const ListedResult& one : script_->knownResults())
      known[one.result.identity()] = one;
    for (const std::string& path : collector_.filesWritten())
      if (isFigureFile(path) || isTableFile(path))
        known[path] = {{"name", fs::path(path).filename().string()}, {"path", path}};
    return known;
  };
  callbacks.watchSaving = [this](unsigned id) { judge_.watchSaving(proxyWithId(id)); };
  callbacks.judgeSaved = [this](unsigned id, const std::string& file) {
    append(savedFindings_, judge_.judgeSaved(proxyWithId(id), file));
    viewsJudgedAsSaved_.insert(nameIn(ProxyKind::View, proxyWithId(id)));
  };
}

Outcome ScriptRunner::run(const Script& script) {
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
  if (tracker_.revision() != revision && !outcome.interrupted && !outcome.mustRollBack) {
    host_.finishPendingUpdates();
    if (script.drawsViews)
      frames_.drawAll();
  }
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

void ScriptRunner::runCode(const Script& script, Outcome& outcome) {
  const auto noteIn = [](Strings& list, const char* rest) {
    return [&list, rest](const std::string& what) {
      const std::string text = shortened(replaced(trimmed(what), "\n", "; "), 200);
      if (list.size() <= kMostEffects && !holds(list, text))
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
    judge_.noteSourcesAsSeen();
  savedFindings_.clear();
  viewsJudgedAsSaved_.clear();
  script_ = &script;
  const ScopeExit done([this] { script_ = nullptr; });
  const auto noteOpened = [this](const std::string& path, bool writes) { collector_.noteOpened(path, writes); };
  JsonValue result;
  try {
    const Host::Scope watched = frames_.whileCodeRuns();
    result =
        python_().run({{"code", script.code},
                       {"step", script.step},
                       {"arguments", script.arguments},
                       {"may_be_taken_back", script.mayBeTakenBack},
                       {"judges_figures", script.judgesFigures},
                       {"starts_task", script.startsTask},
                       {"is_recipe", script.isRecipe},
                       {"departed", tracker_.takeDeletedProxies()}},
                      {script.files, noteUntracked, noteIn(outcome.hosts, "more hosts"), noteOpened, mayHaveEffect});
  } catch (const ExceptionThroughPython& error) {
    result = python_().call("finish_abandoned_run");
    recoverFrom(error, outcome);
  }
  const json_fields::Reader read{result};
  read("stdout", outcome.out);
  read("stderr", outcome.err);
  read("traceback", outcome.traceback);
  read("value", outcome.value);
  read("variables", outcome.variables);
  read("interrupted", outcome.interrupted);
  read("needs", outcome.needs);
  read("pictured_views", outcome.picturedViews);
  read("unseen_input", outcome.unseenInput);
  read("notices", outcome.notices);
  read("opened", outcome.opened);
  read("findings", outcome.findings);
  read("assigned", assigned_);
  json_fields::Reader{member(result, "found")}("answer", outcome.answer);
  outcome.error += textOf(result, "error");
  append(outcome.untracked, result.value("untracked", Strings()));
  append(outcome.hints, result.value("hints", Strings()));
  outcome.savedFigures = std::exchange(savedFigures_, {});
  outcome.results = collector_.takeResults(member(result, "found"));
  outcome.readByPython = collector_.takeFilesRead();
  if (!outcome.opened.empty() || !outcome.results.empty()) // Its sources were made to be measured.
    judge_.noteSourcesAsSeen();
  for (const Finding& finding : savedFindings_) // A loop that saves many files would repeat them.
    if (!anyOf(outcome.findings,
               [&](const Finding& other) { return other.id() == finding.id() && other.view == finding.view; }))
      outcome.findings.push_back(finding);
  for (const JsonValue& figure : member(result, "figures")) {
    outcome.figures.push_back({textOf(figure, "path")});
    for (const Strings& tile : figure.at("tiles").get<std::vector<Strings>>()) // A label, and a PNG in base64.
      outcome.figures.back().tiles.push_back({tile.at(0), "", fromBase64(tile.at(1))});
  }
}

void ScriptRunner::noteAssignments(Outcome& outcome) {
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

} // namespace pvmcp
