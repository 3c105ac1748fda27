#pragma once

#include "common/Json.h"
#include "history/files/FileListener.h"

#include <memory>

namespace pvmcp {

/// A C++ exception has gone through Python. The interpreter works again, but no `finally` on the way has run.
class ExceptionThroughPython : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Who hears what a step does beyond the scene.
struct StepListener {
  FileListener* files = nullptr;
  /// For what may write files unseen: "ran rm -r out".
  std::function<void(const std::string&)> noteUntracked;
  std::function<void(const std::string&)> noteHost;
  /// For each file that Python opens, other than its own.
  std::function<void(const std::string& path, bool isForWriting)> noteOpened;
  /// As Activity::mayHaveEffect. On any thread.
  std::function<std::optional<bool>(const std::string&)> mayHaveEffect;
};

/// The embedded package `paraview_mcp_bridge`, imported once. It keeps Python's headers to itself, because
/// VTK's redefine the functions that take the GIL. Main thread only.
class PythonBridge {
public:
  /// What the package may call; see host.py.
  struct Callbacks {
    std::function<JsonValue(const std::string& type, const JsonValue& params)> command; ///< Gives the reply.
    std::function<bool()> tick;                                                         ///< Gives whether to stop.
    std::function<std::int64_t(std::uintptr_t address)> keyAt;
    std::function<unsigned(std::int64_t key)> idOf;
    std::function<std::string(const std::string& name)> scratchFile;
    std::function<void(const JsonValue&)> noteFigure;
    std::function<void(unsigned id)> reloadReader;
    std::function<JsonValue(const std::string& source)> summarise;
    std::function<void(unsigned)> watchSaving;
    std::function<void(unsigned, const std::string&)> judgeSaved;
    std::function<std::int64_t(const std::vector<unsigned>& ids)> markScene;
    std::function<JsonValue()> knownResults;
    bool hasWindow = false;
    std::function<void(const std::string& task, double fraction)> checkProgress;
  };

  /// The interpreter must be running. Throws std::runtime_error if the package cannot be imported.
  explicit PythonBridge(Callbacks callbacks);
  ~PythonBridge();

  /// Calls a function of `paraview_mcp_bridge.services` with keyword arguments. A ValueError comes back as
  /// std::invalid_argument, and any other exception as std::runtime_error.
  JsonValue call(const std::string& function, const JsonValue& arguments = JsonValue::object());
  /// The same for `run`, which is watched and nudged meanwhile.
  JsonValue run(const JsonValue& arguments, const StepListener& listener);

private:
  struct Internals;
  std::unique_ptr<Internals> internals_;
};

} // namespace pvmcp
