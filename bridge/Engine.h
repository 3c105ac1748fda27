#pragma once

#include "history/Changes.h"

#include <filesystem>
#include <functional>

namespace pvmcp {

struct Script {
  std::string code;
  std::string name; ///< In tracebacks.
  Json arguments;   ///< Variables that are set before it runs.
  /// Called before a file is written. `family`: a writer may put more files beside it.
  std::function<void(const std::filesystem::path&, bool family)> willWrite;
};

struct Outcome {
  std::string out;
  std::string err;
  std::string error; ///< Empty for success.
  std::string traceback;
  std::string value;
  Json messages = Json::array(); ///< VTK's: [{level, text, count}].
  Strings hints;
  Strings variables; ///< Those that the code bound, deleted or resized.
  bool interrupted = false;
};

struct Restoration {
  Strings mismatches;    ///< Where the result differs from the target.
  Strings lost;          ///< What no restore can bring back, such as data that was only in memory.
  bool reverted = false; ///< Because of the mismatches, the pipeline is as it was before the attempt.
  Json messages = Json::array();
};

struct Shot {
  std::string view; ///< A view's or layout's name, "layout", "window", or "" for the active view.
  int width = 0;
  int height = 0;
  bool widgets = false;
  std::size_t maxBytes = 0;
};

struct Picture {
  std::string bytes;
  std::string format; ///< png or jpeg.
  int width = 0;
  int height = 0;
  std::string view;
  std::string preview; ///< A small JPEG of the same, for the history.
};

/// ParaView, as the bridge sees it. Main thread only. A call throws std::invalid_argument where the request
/// is at fault, and std::runtime_error where ParaView is.
class Engine {
public:
  virtual ~Engine() = default;

  virtual std::string version() = 0;
  /// Why Python cannot run, or "".
  virtual std::string pythonFault() = 0;

  /// Python's exceptions are outcomes, not failures.
  virtual Outcome execute(const Script& script) = 0;
  /// What looks wrong in the proxies that a step changed, each with the valid choices.
  virtual Strings diagnose(const Changes& changes, const Outcome& outcome) = 0;
  /// Drops these variables and those whose proxies are gone, and gives all that it dropped.
  virtual Strings dropVariables(const Strings& names) = 0;
  /// Binds the variables as they were before the last `execute`.
  virtual void revertVariables() = 0;
  virtual Strings resetNamespace() = 0;

  /// The native snapshot. It costs what has changed since the last one, unless `whole`.
  virtual StatePtr capture(bool whole = false) = 0;
  virtual StatePtr captureScript() = 0;
  /// Takes either kind of state. On mismatches it goes back, unless `acceptInexact`.
  virtual Restoration restore(const State& target, bool acceptInexact) = 0;
  /// [size, time] of a file on the data server, or null if it is missing.
  virtual Json fileStamp(const std::string& path) = 0;
  /// Tells the host that the scene has changed, so that it draws and forgets its own undo history.
  virtual void publishChanges() = 0;

  /// An overview within `maxBytes`, or one source in full.
  virtual Json inspect(const std::string& source, std::size_t maxBytes) = 0;
  /// One source as the overview has it.
  virtual Json summarise(const std::string& source) = 0;
  virtual Strings sourceNames() = 0;
  virtual Json arrayStatistics(const Json& query) = 0;
  virtual Picture screenshot(const Shot& shot) = 0;
  /// A small JPEG of what the active view shows, if that needs no rendering; else "".
  virtual std::string thumbnail() = 0;

  /// [{name, kind, text, terms}] for all that this ParaView offers; null if unchanged since the last call.
  virtual Json catalog() = 0;
  /// What an entry of the catalog takes, as text.
  virtual std::string reference(const std::string& kind, const std::string& name) = 0;

  /// Whether the data server sees this process's files.
  virtual bool isLocal() = 0;
  /// The names in a folder on the data server.
  virtual Strings listFolder(const std::string& folder) = 0;
  /// {name, property}: the `paraview.simple` reader for a file, and its file name property.
  virtual Json readerFor(const std::string& path) = 0;
};

} // namespace pvmcp
