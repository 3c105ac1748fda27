#include "engine/python/PythonAudit.h"

#include "common/Files.h"
#include "common/Text.h"
#include "common/platform/Platform.h"

#include <pybind11/pybind11.h>

#include <thread>

namespace py = pybind11;

namespace pvmcp {
namespace {

const StepListener* stepListener = nullptr;
Strings openedForWriting;
thread_local bool isPaused = false;

std::string bytesOf(py::handle text) {
  return py::module_::import("os").attr("fsencode")(text).cast<std::string>();
}

/// From a path or a descriptor, and the descriptor of the folder that a relative path starts in.
fs::path pathOf(py::handle file, py::handle folder = py::int_(-1)) {
  if (PyLong_Check(file.ptr()))
    return platform::pathOfDescriptor(file.cast<int>());
  const fs::path path = bytesOf(file);
  return folder.cast<int>() < 0 ? path : platform::pathOfDescriptor(folder.cast<int>()) / path;
}

std::string commandOf(py::handle arguments) {
  if (!py::isinstance<py::list>(arguments) && !py::isinstance<py::tuple>(arguments))
    return bytesOf(arguments);
  Strings words;
  for (const py::handle word : arguments)
    words.push_back(bytesOf(word));
  const bool isShell = words.size() == 3 && words[0] == "/bin/sh" && words[1] == "-c";
  return isShell ? words[2] : join(words, " ");
}

/// What Python and matplotlib make for themselves on their first use is no work of the step's.
bool isLibraryCache(const std::string& path) {
  return contains(path, "__pycache__") || contains(path, "/fontlist-v") || endsWith(path, "/matplotlib") ||
         endsWith(path, "/.cache") || endsWith(path, "/.config");
}

/// Python's own modules, fonts and the like are no data of the user's.
bool isOfInstallation(const std::string& path) {
  static const Strings folders = [] {
    const py::module_ sys = py::module_::import("sys");
    Strings found{"/usr/", "/etc/", "/proc/", "/sys/", "/var/cache/", "/var/lib/"};
    for (const char* prefix : {"prefix", "base_prefix"})
      for (const char* part : {"lib", "Lib", "lib64", "share", "etc", "fonts"})
        found.push_back((fs::path(bytesOf(sys.attr(prefix))) / part / "").string());
    return found;
  }();
  return anyOf(folders, [&](const std::string& one) { return startsWith(path, one); }) ||
         contains(path, "site-packages") || contains(path, "dist-packages") || contains(path, "/matplotlib/") ||
         contains(path, "/.fonts/") || contains(path, "/share/fonts/") || contains(path, "/<");
}

void tellOpened(const fs::path& given, bool isForWriting) {
  std::error_code gone;
  fs::path path = fs::absolute(given, gone).lexically_normal();
  if (const std::string name = path.filename().string();
      !isForWriting && path.parent_path().filename() == "__pycache__")
    path = path.parent_path().parent_path() / (name.substr(0, name.find('.')) + ".py"); // It stands for its source.
  if (const std::string text = path.string(); !isLibraryCache(text) && !isOfInstallation(text) &&
                                              !fs::is_directory(path, gone) && !fs::is_other(path, gone) &&
                                              stepListener)
    stepListener->noteOpened(text, isForWriting);
}

bool isOfInterest(const fs::path& path) {
  return stepListener && !path.empty() && !isLibraryCache(path.string());
}

// These functions check the listener again, since the step may end while they read arguments or await consent.
void tell(void (FileListener::*will)(const fs::path&), const char* verb, const fs::path& path) {
  std::error_code absent;
  if (isOfInterest(path) && !fs::is_other(path, absent)) // Special files, such as the null device, need no consent.
    awaitConsent(verb + (" " + path.string()));
  if (isOfInterest(path))
    (stepListener->files->*will)(path);
}

void tellUntracked(const char* verb, const char* past, const std::string& what) {
  if (startsWith(fs::path(what.substr(0, what.find(' '))).filename().string(),
                 "fc-list")) // matplotlib looks for fonts.
    return;
  awaitConsent(verb + (" " + what));
  if (stepListener)
    stepListener->noteUntracked(past + (" " + what));
}

void tellHost(py::handle host, py::handle port) {
  if (host.is_none())
    return;
  const std::string name = bytesOf(host) + (port.is_none() ? "" : ":" + py::str(port).cast<std::string>());
  awaitConsent("contact " + name);
  if (stepListener)
    stepListener->noteHost(name);
}

void tellAddress(const py::tuple& socketAndAddress) {
  const py::object address = socketAndAddress[1];
  const py::handle frame(reinterpret_cast<PyObject*>(PyEval_GetFrame()));
  // socket.create_connection has already been reported by host name, which says more than the address.
  const bool isTold = frame && frame.attr("f_code").attr("co_name").cast<std::string>() == "create_connection";
  if (py::isinstance<py::tuple>(address) && !isTold)
    tellHost(address[py::int_(0)], address[py::int_(1)]);
}

using Handler = void (*)(const py::tuple&);

const std::map<std::string_view, Handler>& handlers() {
  using Values = const py::tuple&;
  static const std::map<std::string_view, Handler> table{
      {"open",
       [](Values v) {
         if (PyLong_Check(py::object(v[0]).ptr()))
           return;
         tellOpened(pathOf(v[0]), platform::opensForWriting(v[2].cast<long>()));
         if (platform::opensForWriting(v[2].cast<long>())) {
           tell(&FileListener::willWrite, verbForWriting(pathOf(v[0])), pathOf(v[0]));
           if (std::error_code gone; isOfInterest(pathOf(v[0])))
             openedForWriting.push_back(fs::absolute(pathOf(v[0]), gone).string());
         }
       }},
      {"os.truncate", [](Values v) { tell(&FileListener::willWrite, "change", pathOf(v[0])); }},
      {"os.chmod", [](Values v) { tell(&FileListener::willWrite, "change", pathOf(v[0], v[2])); }},
      {"os.remove", [](Values v) { tell(&FileListener::willReplace, "delete", pathOf(v[0], v[1])); }},
      {"os.rmdir", [](Values v) { tell(&FileListener::willReplace, "delete", pathOf(v[0], v[1])); }},
      {"os.mkdir",
       [](Values v) {
         if (const fs::path folder = pathOf(v[0], v[2]); !platform::statusOf(folder))
           tell(&FileListener::willReplace, "create", folder);
       }},
      {"os.symlink", [](Values v) { tell(&FileListener::willReplace, "create", pathOf(v[1], v[2])); }},
      {"os.link", [](Values v) { tell(&FileListener::willReplace, "create", pathOf(v[1], v[3])); }},
      {"os.rename",
       [](Values v) {
         const fs::path from = pathOf(v[0], v[2]);
         const fs::path to = pathOf(v[1], v[3]);
         if (isOfInterest(to))
           awaitConsent("move " + from.string() + " to " + to.string());
         if (isOfInterest(to))
           stepListener->files->willRename(from, to);
       }},
      {"os.chown", [](Values v) { tellUntracked("change", "changed", "the owner of " + pathOf(v[0], v[3]).string()); }},
      {"subprocess.Popen", [](Values v) { tellUntracked("run", "ran", commandOf(v[1])); }},
      {"os.posix_spawn", [](Values v) { tellUntracked("run", "ran", commandOf(v[1])); }},
      {"os.system", [](Values v) { tellUntracked("run", "ran", commandOf(v[0])); }},
      {"os.fork", [](Values) { tellUntracked("fork", "forked", "other processes"); }},
      {"socket.getaddrinfo", [](Values v) { tellHost(v[0], v[1]); }},
      {"socket.connect", tellAddress},
      {"socket.sendto", tellAddress}};
  return table;
}

/// In C++, because it is called for every audited event in the process.
int audit(const char* event, PyObject* arguments, void*) {
  if (!stepListener || isPaused)
    return 0;
  try {
    if (const auto handler = handlers().find(event); handler != handlers().end())
      handler->second(py::reinterpret_borrow<py::tuple>(arguments));
  } catch (py::error_already_set& error) {
    if (error.matches(PyExc_Exception)) // Not a path. The call that was audited is about to say so itself.
      return 0;
    error.restore(); // The step is being stopped.
    return -1;
  } catch (const py::builtin_exception&) {
    PyErr_Clear(); // As above.
  }
  return 0;
}

} // namespace

void auditFor(const StepListener* listener) {
  [[maybe_unused]] static const int hooked = PySys_AddAuditHook(audit, nullptr);
  stepListener = listener;
  isPaused = false;
}

bool pauseAudit(bool pauses) {
  return std::exchange(isPaused, pauses);
}

const char* verbForWriting(const fs::path& path) {
  return platform::statusOf(path) ? "overwrite" : "create";
}

Strings takeFilesOpenedForWriting() {
  return std::exchange(openedForWriting, {});
}

void awaitConsent(const std::string& effect) {
  std::optional<bool> isAllowed = stepListener ? stepListener->mayHaveEffect(effect) : true;
  while (!isAllowed) {
    {
      const py::gil_scoped_release released;
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    isAllowed = stepListener ? stepListener->mayHaveEffect(effect) : false;
  }
  if (*isAllowed)
    return;
  PyErr_SetNone(py::module_::import("paraview_mcp_bridge.stopping").attr("Stopped").ptr());
  throw py::error_already_set();
}

const StepListener* auditListener() {
  return stepListener;
}

} // namespace pvmcp
