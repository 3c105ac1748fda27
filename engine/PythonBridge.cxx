#include "engine/PythonBridge.h"

#include "EngineResources.h"
#include "common/Platform.h"
#include "common/Text.h"

#include <pybind11/pybind11.h>

#include <fcntl.h>
#include <thread>

namespace py = pybind11;

namespace pvmcp {
namespace {

constexpr const char* kPackage = "paraview_mcp_bridge";

/// Python's functions and audit hooks can outlive the bridge, so they reach it through here.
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

void announceWrite(py::handle path) {
  if (PyLong_Check(path.ptr())) // A descriptor: its file was seen when it was opened.
    return;
  const std::string name = py::module_::import("os").attr("fsencode")(path).cast<std::string>();
  if (!contains(name, "__pycache__"))
    current->callbacks.willWrite(name, false);
}

/// In C++, because it is called for every audited event in the process.
int audit(const char* eventName, PyObject* arguments, void*) {
  const std::string_view event = eventName;
  if ((event != "open" && event != "os.rename" && event != "os.remove") || !current ||
      current->thread != std::this_thread::get_id())
    return 0;
  try {
    const auto values = py::reinterpret_borrow<py::tuple>(arguments);
    if (event != "open" || (values[2].cast<long>() & (O_WRONLY | O_RDWR)) != 0)
      announceWrite(values[0]);
    if (event == "os.rename")
      announceWrite(values[1]);
  } catch (const std::exception&) {
    PyErr_Clear(); // Not a path. The call that was audited is about to say so itself.
  }
  return 0;
}

} // namespace

struct PythonBridge::Internals {
  Current state;
  py::object dispatch;
  std::map<std::string, py::object> functions;
  py::object services;
};

PythonBridge::PythonBridge(Callbacks hooks) : internals_(std::make_unique<Internals>()) {
  internals_->state = {std::move(hooks), std::this_thread::get_id()};
  const py::gil_scoped_acquire lock; // Some builds of ParaView let go of it between calls.
  try {
    py::dict sources;
    for (const std::string& name : split(PVMCP_PYTHON_MODULES, ','))
      sources[py::str(name)] = py::str(std::string(resources::pythonFile(name + ".py")));
    py::dict scope;
    py::module_::import("builtins").attr("exec")(std::string(resources::pythonFile("importer.py")), scope);
    scope["install"](kPackage, sources);

    const py::module_ host = py::module_::import("paraview_mcp_bridge.host");
    host.attr("wake_signal") = platform::wakeSignal();
    host.attr("tick") = py::cpp_function([] { return callbacks().tick(); });
    host.attr("will_write") = py::cpp_function([](const std::string& path) { callbacks().willWrite(path, true); });
    host.attr("closest") = py::cpp_function([](const std::string& wrong, const std::string& choices) {
      return join(closest(wrong, split(choices, '\n')), "\n");
    });
    host.attr("command") = py::cpp_function([](const std::string& type, const std::string& params) {
      return dump(callbacks().command(type, parseUntrusted(params)));
    });
    internals_->services = py::module_::import("paraview_mcp_bridge.services");
    internals_->dispatch = internals_->services.attr("dispatch");
  } catch (const py::error_already_set& error) {
    throw std::runtime_error(std::string("cannot import paraview_mcp_bridge: ") + error.what());
  }
  [[maybe_unused]] static const int hooked = PySys_AddAuditHook(audit, nullptr);
  current = &internals_->state;
}

PythonBridge::~PythonBridge() {
  const py::gil_scoped_acquire lock;
  current = nullptr;
  internals_.reset();
}

Json PythonBridge::call(const std::string& function, const Json& arguments) {
  const py::gil_scoped_acquire lock;
  try {
    py::object& cached = internals_->functions[function];
    if (!cached)
      cached = internals_->services.attr(function.c_str());
    return Json::parse(internals_->dispatch(cached, dump(arguments)).cast<std::string>());
  } catch (const py::error_already_set& error) {
    if (error.matches(PyExc_ValueError))
      throw std::invalid_argument(py::str(error.value()).cast<std::string>());
    throw std::runtime_error(firstLine(error.what()));
  }
}

} // namespace pvmcp
