#pragma once

#include "history/Changes.h"
#include "history/Step.h"
#include "history/files/FileListener.h"

namespace pvmcp {

struct Script {
  std::string code;
  Id step = 0;
  Json arguments; ///< Variables that are set before it runs.
  FileListener* files = nullptr;
};

struct Outcome {
  std::string out;
  std::string err;
  std::string error; ///< Empty for success.
  std::string traceback;
  std::string value;
  Json messages = Json::array(); ///< VTK's: [{level, text, count}].
  Strings hints;
  Strings variables; ///< Those that the code bound or deleted.
  Strings untracked; ///< What it did that may have written files unseen: "ran rm -r out".
  bool interrupted = false;
  bool mustRollBack = false; ///< What it left would take ParaView down.
};

struct RestoreOptions {
  bool acceptsInexact = false; ///< Keep a result with mismatches, or without what a missing plugin provides.
  bool loadsPlugins = false;
};

struct Restoration {
  bool isDone = false;                 ///< Else the pipeline is as it was, for one of the next three reasons.
  Strings mismatches;                  ///< Where the result differs from the target.
  Strings missingFiles;                ///< That readers would have to read.
  Json missingPlugins = Json::array(); ///< [{name, path}].
  Strings lost;                        ///< What no restore can bring back, such as data that was only in memory.
  Json messages = Json::array();
};

/// The steps that leave the line, with the variables that each bound, and those that enter it. Both oldest first.
struct LineChange {
  std::vector<std::pair<Id, Strings>> leaving;
  std::vector<Id> entering;
};

struct VariableChanges {
  Strings dropped;
  Strings rebound;
  Strings changedInside; ///< Containers whose content the leaving steps changed, which is not taken back.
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
  /// After a restore: binds the variables as the new line left them, to the proxies of the scene as it is now.
  virtual VariableChanges moveVariables(const LineChange& change) = 0;
  virtual Strings resetNamespace() = 0;

  /// The native snapshot. It costs what has changed since the last one, unless `whole`.
  virtual StatePtr capture(bool whole = false) = 0;
  virtual StatePtr captureScript() = 0;
  /// Takes either kind of state.
  virtual Restoration restore(const State& target, const RestoreOptions& options) = 0;
  /// Lets go of undone data that was only in memory, oldest first, until the limits hold. 0 means none.
  virtual void releaseUndoneData(std::int64_t mostAgeMs, std::int64_t mostBytes) = 0;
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

  /// Changes when the catalog does.
  virtual std::size_t catalogVersion() = 0;
  /// [{name, kind, text, terms}] for all that this ParaView offers.
  virtual Json catalog() = 0;
  /// What an entry of the catalog takes, as text.
  virtual std::string reference(const std::string& kind, const std::string& name) = 0;

  /// Whether the data server sees this process's files.
  virtual bool isLocal() = 0;
  virtual bool fileExists(const std::string& path) = 0;
  /// The names in a folder on the data server.
  virtual Strings listFolder(const std::string& folder) = 0;
  /// {name, property}: the `paraview.simple` reader for a file, and its file name property.
  virtual Json readerFor(const std::string& path) = 0;
};

} // namespace pvmcp
