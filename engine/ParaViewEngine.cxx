#include "engine/ParaViewEngine.h"

#include "common/ScopeExit.h"
#include "engine/Catalog.h"
#include "engine/Diagnosis.h"
#include "engine/Inspection.h"
#include "engine/Interrupter.h"
#include "engine/MessageCapture.h"
#include "engine/PythonBridge.h"
#include "engine/Rebuilder.h"
#include "engine/Screenshots.h"
#include "engine/Tracker.h"

#include <vtkPythonInterpreter.h>
#include <vtkSMViewProxy.h>

namespace pvmcp {
namespace {

/// Filters run now, and not at the next render, so that what they complain of reaches the step.
void updateViews() {
  for (const Named& view : registered("views"))
    if (auto* proxy = vtkSMViewProxy::SafeDownCast(view.proxy))
      proxy->Update();
}

class ParaViewEngine : public Engine {
public:
  ParaViewEngine(Host& host, Activity& activity, std::function<Json(const Request&)> command)
      : host_(host), tracker_(host, files_), interrupter_(activity, host), command_(std::move(command)) {
    vtkPythonInterpreter::Initialize();
    try {
      python_.emplace(PythonBridge::Callbacks{[this](const std::string& type, const Json& params) {
                                                return command_({type, params});
                                              },
                                              [this] { return interrupter_.tick(); },
                                              [this](const std::string& path, bool family) {
                                                if (script_ && (!family || ServerFiles::areLocal()))
                                                  script_->willWrite(path, family);
                                              }});
    } catch (const std::runtime_error& error) {
      pythonFault_ = error.what();
    }
  }

  std::string version() override { return paraViewVersion(); }
  std::string pythonFault() override { return pythonFault_; }

  Outcome execute(const Script& script) override {
    const Host::Scope notUndoable = host_.excludeFromUndo();
    const MessageCapture capture;
    const std::uint64_t revision = tracker_.revision();
    Json result;
    std::optional<Strings> hidden;
    {
      script_ = &script;
      interrupter_.beginStep();
      const ScopeExit done([&] {
        script_ = nullptr;
        hidden = interrupter_.endStep();
      });
      result = python().call("run", {{"code", script.code},
                                     {"name", script.name},
                                     {"arguments", script.arguments},
                                     {"gone", tracker_.takeDeparted()}});
      if (tracker_.revision() != revision && result["interrupted"] == false)
        updateViews();
    }
    if (tracker_.revision() != revision && !hidden && result["interrupted"] == false)
      host_.settle();
    if (hidden && !hidden->empty())
      result["hints"].push_back("Hidden, because showing it would run the stopped filter again: " + listed(*hidden, 5));
    return {textOf(result, "stdout") + capture.printed(),
            result["stderr"],
            result["error"],
            result["traceback"],
            result["value"],
            capture.messages(),
            result["hints"],
            result["variables"],
            hidden || result["interrupted"] == true};
  }

  Strings diagnose(const Changes& changes, const Outcome& outcome) override {
    std::vector<vtkSMProxy*> proxies;
    const auto add = [&](vtkSMProxy* proxy) {
      if (proxy && std::count(proxies.begin(), proxies.end(), proxy) == 0)
        proxies.push_back(proxy);
    };
    for (const Change& change : changes) {
      if (change.isIncidental() || change.kind == "removed" || change.kind == "hidden")
        continue;
      add(tracker_.proxy(change.key));
      for (const Named& source : change.source.empty() ? std::vector<Named>() : registered("sources"))
        if (source.name == change.source && (change.kind == "shown" || !contains(change.subject, " display")))
          add(source.proxy);
    }
    return diagnoseProxies(proxies, outcome, files_);
  }

  Strings dropVariables(const Strings& names) override {
    return python().call("drop_variables", {{"names", names}, {"gone", tracker_.takeDeparted()}});
  }
  void revertVariables() override { python().call("revert_variables"); }
  Strings resetNamespace() override { return python().call("reset_namespace"); }

  StatePtr capture(bool whole) override { return tracker_.capture(whole); }
  StatePtr captureScript() override { return makeScriptState(python().call("take_script")); }

  Restoration restore(const State& target, bool acceptInexact) override {
    const Host::Scope notUndoable = host_.excludeFromUndo();
    const MessageCapture capture;
    Restoration restoration =
        target.script().empty() ? rebuild(tracker_, host_, target, acceptInexact) : runScript(target.script());
    updateViews();
    const StatePtr reached = tracker_.capture();
    host_.settle();
    for (const Change& change : describeChanges(*reached, *tracker_.capture()))
      restoration.lost.push_back("what ParaView's panels then changed: " + change.text);
    restoration.messages = capture.messages();
    return restoration;
  }

  Json fileStamp(const std::string& path) override { return files_.stamp(path); }
  void publishChanges() override { host_.publishChanges(); }

  Json inspect(const std::string& source, std::size_t maxBytes) override { return inspectPipeline(source, maxBytes); }
  Json summarise(const std::string& source) override { return summariseSource(source); }
  Strings sourceNames() override { return namesOf(registered("sources")); }

  Json arrayStatistics(const Json& query) override {
    const Host::Scope notUndoable = host_.excludeFromUndo();
    const MessageCapture capture;
    vtkSMProxy* source = findSource(query["source"]);
    if (!computedData({source}))
      throw std::invalid_argument(nameIn("sources", source) +
                                  " is not computed yet; show it, or call its UpdatePipeline()");
    Json arguments = query;
    arguments["source"] = source->GetGlobalID();
    arguments["arrays"] = describeArrays(computedData({source}), true);
    Json statistics = python().call("array_statistics", arguments);
    setIfAny(statistics, "messages", capture.messages());
    return statistics;
  }

  Picture screenshot(const Shot& shot) override {
    const Host::Scope notUndoable = host_.excludeFromUndo();
    return takeScreenshot(host_, shot);
  }
  std::string thumbnail() override { return takeThumbnail(host_); }

  Json catalog() override {
    if (const std::size_t size = catalogSize(); std::exchange(catalogSize_, size) == size)
      return nullptr;
    Json entries = proxyCatalog();
    for (Json& function : python().call("list_functions"))
      entries.push_back(std::move(function));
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
  Strings listFolder(const std::string& folder) override { return files_.list(folder); }
  Json readerFor(const std::string& path) override { return findReader(path); }

private:
  PythonBridge& python() {
    if (!python_)
      throw std::runtime_error(pythonFault_);
    return *python_;
  }

  /// The script starts by resetting the session, so a native state is the way back if it then fails.
  Restoration runScript(const std::string& script) {
    const StatePtr start = tracker_.capture();
    const std::string error = python().call("run_script", {{"script", script}});
    if (error.empty())
      return {{}, {"whatever smstate leaves out, such as hidden displays, links and selections"}};
    Restoration restoration = rebuild(tracker_, host_, *start, true);
    restoration.mismatches.insert(restoration.mismatches.begin(), "the snapshot's script raised " + error);
    restoration.reverted = true;
    return restoration;
  }

  Host& host_;
  ServerFiles files_;
  Tracker tracker_;
  Interrupter interrupter_;
  std::function<Json(const Request&)> command_;
  std::optional<PythonBridge> python_;
  std::string pythonFault_;
  const Script* script_ = nullptr;
  std::size_t catalogSize_ = 0;
};

} // namespace

std::unique_ptr<Engine> makeParaViewEngine(Host& host, Activity& activity,
                                           std::function<Json(const Request&)> command) {
  return std::make_unique<ParaViewEngine>(host, activity, std::move(command));
}

} // namespace pvmcp
