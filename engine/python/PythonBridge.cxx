#include "engine/python/PythonBridge.h"

#include "PythonResources.h"
#include "common/ParaViewPrograms.h"
#include "common/ScopeExit.h"
#include "common/Text.h"
#include "common/platform/Platform.h"
#include "engine/python/PythonAudit.h"
#include "history/files/CleanedCopies.h"
#include "history/files/Patterns.h"

#include <pybind11/pybind11.h>

#include <condition_variable>
#include <mutex>
#include <thread>

namespace py = pybind11;

namespace pvmcp {
namespace {

constexpr std::chrono::milliseconds kNudgeInterval{100};

/// Python's functions can outlive the bridge, so they reach it through here.
struct Current {
  PythonBridge::Callbacks callbacks;
  std::thread::id thread;
};
Current* current = nullptr;

PythonBridge::Callbacks& callbacks() {
  if (!current || current->thread != std::this_thread::get_id())
    throw std::runtime_error("ParaView MCP can only be called from ParaView's main thread, while it runs");
  return current->callbacks;
}

void defineHostFunctions(const py::module_& host) {
  host.attr("tick") = py::cpp_function([] { return callbacks().tick(); });
  host.attr("key_at") =
      py::cpp_function([](std::uintptr_t address) { return current ? callbacks().keyAt(address) : 0; });
  host.attr("id_of") = py::cpp_function([](std::int64_t key) { return callbacks().idOf(key); });
  host.attr("scratch_file") = py::cpp_function([](const std::string& name) { return callbacks().scratchFile(name); });
  host.attr("check_progress") =
      py::cpp_function([](const std::string& task, double part) { callbacks().checkProgress(task, part); });
  host.attr("mark_scene") = py::cpp_function([](const py::list& ids) {
    std::vector<unsigned> numbers;
    for (const py::handle id : ids)
      numbers.push_back(id.cast<unsigned>());
    return callbacks().markScene(numbers);
  });
  host.attr("note_pattern") = py::cpp_function([](const std::string& pattern) {
    if (const StepListener* listener = auditListener(); listener && isUtf8(pattern))
      listener->noteOpened(std::string(kPatternMark) + pattern, false);
  });
  host.attr("summarise") = py::cpp_function([](const std::string& name) { return dump(callbacks().summarise(name)); });
  host.attr("known_results") = py::cpp_function([] { return dump(callbacks().knownResults()); });
  host.attr("pause_audit") = py::cpp_function(pauseAudit);
  host.attr("pvpython") = py::cpp_function([] { return paraViewProgram("pvpython").string(); });
  host.attr("folder_of_copies") = py::cpp_function([] { return folderOfCopies().string(); });
  host.attr("note_copy") = py::cpp_function([](const std::string& copy) { noteCleanedCopy(parseUntrusted(copy)); });
  host.attr("original_of") =
      py::cpp_function([](const std::string& path) { return dump(originalOf(path).value_or(Original())); });
  host.attr("watch_saving") = py::cpp_function([](unsigned id) { callbacks().watchSaving(id); });
  host.attr("judge_saved") =
      py::cpp_function([](unsigned id, const std::string& file) { callbacks().judgeSaved(id, file); });
  host.attr("reload_reader") = py::cpp_function([](unsigned id) { callbacks().reloadReader(id); });
  host.attr("take_files_opened_for_writing") = py::cpp_function([] {
    py::list paths;
    for (const std::string& path : takeFilesOpenedForWriting())
      paths.append(py::bytes(path));
    return paths;
  });
  host.attr("keep_file") = py::cpp_function([](const std::string& path) { auditListener()->files->willWrite(path); });
  host.attr("note_figure") =
      py::cpp_function([](const std::string& figure) { callbacks().noteFigure(parseUntrusted(figure)); });
  host.attr("writer_will_write") = py::cpp_function([](const py::list& files) {
    std::vector<std::filesystem::path> paths;
    for (const py::handle file : files)
      paths.emplace_back(file.cast<std::string>());
    awaitConsent(verbForWriting(paths.at(0)) + (" " + paths.at(0).string()));
    auditListener()->files->writerWillWrite(paths);
  });
  host.attr("note_untracked") = py::cpp_function([](const std::string& what) {
    awaitConsent("go on: it " + what);
    auditListener()->noteUntracked(what);
  });
  host.attr("set_class_attribute") = py::cpp_function([](const py::type& kind, const char* name, py::handle value) {
    auto* type = reinterpret_cast<PyTypeObject*>(kind.ptr());
    py::reinterpret_borrow<py::dict>(type->tp_dict)[name] = value;
    PyType_Modified(type);
  });
  host.attr("disown") = py::cpp_function([] {
    current = nullptr;
    auditFor(nullptr);
  });
  host.attr("closest") = py::cpp_function([](const std::string& wrong, const std::string& choices) {
    return join(closest(wrong, split(choices, '\n')), "\n");
  });
  host.attr("command") = py::cpp_function([](const std::string& type, const std::string& params) {
    return dump(callbacks().command(type, parseUntrusted(params)));
  });
}

/// Where the interpreter is. A C++ exception skips the code that leaves frames, so that it goes on to point
/// into a stack that is no more. The skipped frames themselves are left to leak.
class InterpreterPosition {
public:
  void restore() const {
    if (!PyGILState_Check()) // VTK lets go of it for long calls.
      PyEval_RestoreThread(thread_);
    thread_->exc_info = saved_.exc_info;
#if PY_VERSION_HEX >= 0x030D0000
    thread_->current_frame = saved_.current_frame;
#else
    thread_->cframe = saved_.cframe;
#endif
#if PY_VERSION_HEX >= 0x030C0000
    thread_->py_recursion_remaining = saved_.py_recursion_remaining;
#elif PY_VERSION_HEX >= 0x030B0000
    thread_->recursion_remaining = saved_.recursion_remaining;
#else
    thread_->frame = saved_.frame;
    thread_->recursion_depth = saved_.recursion_depth;
#endif
    PyErr_Clear();
  }

private:
  PyThreadState* thread_ = PyThreadState_Get();
  PyThreadState saved_ = *thread_;
};

/// Calls `stopping.nudge` on a thread of its own while a step is long. Call its members with the GIL.
class PeriodicInterrupt {
public:
  explicit PeriodicInterrupt(py::object nudge) : nudge_(std::move(nudge)), thread_([this] { work(); }) {}

  ~PeriodicInterrupt() {
    setState(State::Ending);
    thread_.join();
  }

  void start() { setState(State::InStep); }

  void stop() {
    setState(State::Idle);
    if (std::unique_lock lock(mutex_); wantsGil_) {
      lock.unlock();
      const py::gil_scoped_release released;
      lock.lock();
      changed_.wait(lock, [this] { return !wantsGil_; });
      lock.unlock();
    }
  }

private:
  enum class State { Idle, InStep, Ending };

  void setState(State state) {
    const std::lock_guard lock(mutex_);
    state_ = state;
    ++changes_;
    if (isWaitingForWork_ || state == State::Ending) // A burst of short steps wakes it once.
      changed_.notify_all();
  }

  void work() {
    std::unique_lock lock(mutex_);
    while (state_ != State::Ending) {
      isWaitingForWork_ = true;
      changed_.wait(lock, [this] { return state_ != State::Idle; });
      isWaitingForWork_ = false;
      const std::uint64_t changes = changes_;
      if (changed_.wait_for(lock, kNudgeInterval, [this] { return state_ == State::Ending; }) || changes != changes_)
        continue;
      wantsGil_ = true;
      lock.unlock();
      const PyGILState_STATE gil = PyGILState_Ensure();
      if (!py::reinterpret_steal<py::object>(PyObject_CallNoArgs(nudge_.ptr())))
        PyErr_WriteUnraisable(nudge_.ptr());
      PyGILState_Release(gil);
      lock.lock();
      wantsGil_ = false;
      changed_.notify_all();
    }
  }

  py::object nudge_;
  std::mutex mutex_;
  std::condition_variable changed_;
  State state_ = State::Idle;
  std::uint64_t changes_ = 0;
  bool isWaitingForWork_ = false;
  bool wantsGil_ = false;
  std::thread thread_;
};

} // namespace

struct PythonBridge::Internals {
  Current state;
  py::object dispatch;
  py::object services;
  std::optional<PeriodicInterrupt> nudger;
};

PythonBridge::PythonBridge(Callbacks hooks) : internals_(std::make_unique<Internals>()) {
  internals_->state = {std::move(hooks), std::this_thread::get_id()};
  const py::gil_scoped_acquire lock; // Some builds of ParaView let go of it between calls.
  try {
    py::dict files;
    for (const auto& [path, text] : resources::pythonFiles())
      files[py::cast(path)] = py::cast(text);
    py::dict scope;
    py::module_::import("builtins").attr("exec")(files.attr("pop")("importer.py"), scope);
    scope["install"](files);
    const py::module_ host = py::module_::import("paraview_mcp_bridge.host");
    host.attr("has_window") = internals_->state.callbacks.hasWindow;
    defineHostFunctions(host);
    internals_->services = py::module_::import("paraview_mcp_bridge.services");
    internals_->dispatch = internals_->services.attr("dispatch");
    internals_->nudger.emplace(internals_->services.attr("nudge"));
  } catch (const py::error_already_set& error) {
    internals_.reset();
    throw std::runtime_error(std::string("cannot import paraview_mcp_bridge: ") + error.what());
  }
  current = &internals_->state;
}

PythonBridge::~PythonBridge() {
  const py::gil_scoped_acquire lock;
  current = nullptr;
  internals_.reset();
}

JsonValue PythonBridge::call(const std::string& function, const JsonValue& arguments) {
  const py::gil_scoped_acquire lock;
  try {
    const py::tuple values = py::make_tuple(internals_->services.attr(function.c_str()), dump(arguments));
    const InterpreterPosition position;
    py::object result;
    try {
      result = py::reinterpret_steal<py::object>(PyObject_Call(internals_->dispatch.ptr(), values.ptr(), nullptr));
    } catch (const std::exception& error) {
      position.restore();
      throw ExceptionThroughPython(error.what());
    } catch (...) {
      position.restore();
      throw ExceptionThroughPython("of an unknown kind");
    }
    if (!result)
      throw py::error_already_set();
    return JsonValue::parse(result.cast<std::string>());
  } catch (const py::error_already_set& error) {
    if (error.matches(PyExc_ValueError))
      throw std::invalid_argument(py::str(error.value()).cast<std::string>());
    throw std::runtime_error(firstLine(error.what()));
  }
}

JsonValue PythonBridge::run(const JsonValue& arguments, const StepListener& listener) {
  const py::gil_scoped_acquire lock;
  auditFor(&listener);
  internals_->nudger->start();
  const ScopeExit done([this] {
    auditFor(nullptr);
    internals_->nudger->stop();
  });
  return call("run", arguments);
}

} // namespace pvmcp
