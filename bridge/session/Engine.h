#pragma once

#include "bridge/session/Results.h"
#include "history/Step.h"
#include "history/files/FileListener.h"
#include "history/results/ResultList.h"
#include "history/results/Sketch.h"
#include "scene/Describer.h"
#include "scene/Snapshot.h"

/// ParaView, as the bridge sees it, in interfaces that each serve one job. Main thread only. A call throws
/// std::invalid_argument where the request is at fault, and std::runtime_error where ParaView is.
namespace pvmcp {

struct Script {
  std::string code;
  StepId step = StepId::None;
  JsonValue arguments; ///< Variables that are set before it runs.
  FileListener* files = nullptr;
  bool drawsViews = false;     ///< Render the out-of-date views after the code has run, to judge them.
  bool mayBeTakenBack = false; ///< Then the values that it can reach are saved first, for `takeBackCode`.
  bool judgesFigures = false;  ///< Check each figure that the code saves.
  bool startsTask = false;     ///< Then all variables are dropped first.
  bool isRecipe = false;
  /// Gives the results that the task has so far, for an answer to refer to.
  std::function<ListedResults()> knownResults = [] { return ListedResults(); };
  /// Hears `Outcome::untracked` each time that it grows, since the step may not live to its end.
  std::function<void(const Strings&)> untrackedGrew = [](const Strings&) {};
};

/// One picture on a sheet.
struct Tile {
  std::string label;
  std::string file;
  std::string png;      ///< Instead of a file.
  bool isSheet = false; ///< Then it is copied at a sheet's size.
};

/// A picture, or the frames of an animation, that a step has made.
struct Figure {
  std::string path; ///< Empty for one that is in no file.
  std::vector<Tile> tiles;
};

/// A result as the engine knows it: without the files that earlier steps have read.
struct FoundResult {
  NamedResult result;
  FileStamps stamps;
  bool isComputed = false;       ///< By Python, and so perhaps from anything that the task has read.
  std::vector<StepId> suppliers; ///< The steps that computed its variables.
};
using FoundResults = std::vector<FoundResult>;

struct Outcome {
  std::string out;
  std::string err;
  std::string error; ///< Empty for success.
  std::string traceback;
  std::string value;
  Messages messages;
  Strings hints;
  Strings notices;
  std::vector<OpenedSource> opened;
  Findings findings;           ///< About the figures that it saved.
  Strings variables;           ///< Those that the code bound or deleted.
  Strings untracked;           ///< What it did that may have written files unseen: "ran rm -r out".
  Strings hosts;               ///< That it contacted.
  PropertySet assignments;     ///< Those to which the code gave a new value.
  PropertySet reassignments;   ///< Those to which it gave any value, new or not.
  std::vector<Figure> figures; ///< Those that cannot be read from the files that it wrote.
  std::vector<std::pair<SavedFigure, ScenePtr>> savedFigures; ///< Each with the scene at that moment.
  std::vector<StepId> needs;
  Strings picturedViews; ///< Those of which it took a picture.
  FoundResults results;
  Answer answer;
  FileStamps readByPython;
  std::string unseenInput; ///< The name in its code that reads unseen, or draws unseeded.
  bool interrupted = false;
  bool mustRollBack = false; ///< What it left would take ParaView down.
};

/// The steps that leave the line, with the variables that each bound, and those that enter it. Both oldest first.
struct LineChange {
  std::vector<std::pair<StepId, Strings>> leaving;
  std::vector<StepId> entering;
  StepId asStep = StepId::None; ///< One that makes these bindings its own, so that undoing it takes them back.
};

struct VariableChanges {
  Strings dropped;
  Strings rebound;
  Strings changedInside; ///< Containers whose content the leaving steps changed, which is not taken back.

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("dropped", self.dropped);
    visit("rebound", self.rebound);
    visit("changed_inside", self.changedInside);
  }
};

/// A line of code that deserves a look before it runs.
struct RiskyLine {
  int number = 0;  ///< From 0.
  std::string why; ///< "runs a program".
  bool reachesBeyondScene = true;
};

struct OpeningCode {
  std::string code;
  std::string name; ///< Of the source that it makes.
  std::string reader;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("code", self.code);
    visit("name", self.name);
    visit("reader", self.reader);
  }
};

class CodeRunner {
public:
  virtual ~CodeRunner() = default;
  /// Why Python cannot run, or "".
  virtual std::string pythonFault() = 0;
  /// Python's exceptions are outcomes, not failures.
  virtual Outcome execute(const Script& script) = 0;
  /// Takes the parameters of `open_data`. It refuses what cannot be opened, before there is a step.
  virtual OpeningCode prepareOpening(const JsonValue& request) = 0;
  /// Calls a function that rewrites a task's code for a study.
  virtual std::string rewriteTask(const std::string& function, const JsonValue& arguments) = 0;
  /// What looks wrong in the proxies that a step changed, each with the valid choices.
  virtual Findings diagnose(const Changes& changes, const Outcome& outcome) = 0;
  /// After a restore: binds the variables as the new line left them, to the proxies of the scene as it is now.
  virtual VariableChanges moveVariables(const LineChange& change) = 0;
  /// After the scene and the files of the step that has just run were put back, does the same for Python: variables
  /// and their contents, open files and the working folder. Gives what stays changed.
  virtual Strings takeBackCode(StepId step, const Strings& variables) = 0;
  virtual Strings resetNamespace() = 0;
  /// It goes by the names in the code, and can miss what is hidden.
  virtual std::vector<RiskyLine> riskyLinesOf(const std::string& code) = 0;
};

struct RestoreOptions {
  bool acceptsInexact = false; ///< Keep a result with mismatches, or without what a missing plugin provides.
  bool loadsPlugins = false;
  bool runsFilters = true; ///< Without, the scene is left out of date, for one that is about to be edited again.
};

struct Restoration {
  bool isDone = false;  ///< Else the pipeline is as it was, for one of the next three reasons.
  Strings mismatches;   ///< Where the result differs from the target.
  Strings missingFiles; ///< That readers would have to read.
  std::vector<Plugin> missingPlugins;
  Strings lost; ///< What no restore can bring back, such as data that was only in memory.
  Messages messages;
};

class Snapshotter {
public:
  virtual ~Snapshotter() = default;
  virtual std::string version() = 0;
  /// The native snapshot. It costs what has changed since the last one.
  virtual ScenePtr capture() = 0;
  /// The same, with every proxy read again.
  virtual ScenePtr captureAfresh() = 0;
  virtual Snapshot captureScript() = 0;
  /// The name of the preset that has the colors of these RGBPoints, or "".
  virtual std::string presetOf(const Values& colorPoints) = 0;
  virtual Restoration restore(const Snapshot& target, const RestoreOptions& options) = 0;
  /// Lets go of undone data that was only in memory, oldest first, until the limits hold. 0 means none.
  virtual void releaseUndoneData(std::int64_t mostAgeMs, std::int64_t mostBytes) = 0;
  /// Tells the host that the scene has changed, so that it draws and forgets its own undo history.
  virtual void publishChanges() = 0;
};

enum class Association { Any, Points, Cells, Rows };
constexpr auto wordsOf(Association) {
  return std::array{"any", "points", "cells", "rows"};
}

/// A question for `paraview_post`, which checks its parameters.
struct DataQuery {
  std::string source;        ///< "" for the active one, or for the one at the pixel.
  JsonValue params;          ///< By their names in Python.
  std::vector<double> pixel; ///< From the top left of the active view's last screenshot, or else of the view.
};

/// Thrown by a long query that the analyst or its sender has stopped.
class QueryStopped : public std::runtime_error {
public:
  QueryStopped() : std::runtime_error("it was stopped") {}
};

/// Its JSON goes on the wire as it is.
class Inspector {
public:
  virtual ~Inspector() = default;
  /// An overview within `maxBytes`, or one source in full.
  virtual JsonValue inspect(const std::string& source, std::size_t maxBytes) = 0;
  /// Whether the data server sees this process's files.
  virtual bool areFilesLocal() = 0;
  /// These two compute the source for the present time, and work where the data is.
  virtual JsonValue arrayStatistics(const DataQuery& query) = 0;
  virtual JsonValue measure(const DataQuery& query) = 0;
  /// That of the last `measure`, if it had a name.
  virtual FoundResults takeResults() = 0;
  /// By their names, line drawings of the models that were measured. The engine then lets go of all others.
  virtual JsonValue outlines(const Strings& models) = 0;
  /// These files of a remote server as they are now. Nothing unless there is such a server.
  virtual std::optional<FileStamps> serverStamps(const FileStamps& earlier) = 0;
  /// For each source in which something is selected: what, how much, where, and the first values.
  virtual JsonValue selections() = 0;
  /// A hint for each reader whose files have changed since it read them. With a `source`, only for its readers.
  virtual Strings describeChangedFiles(const std::string& source) = 0;
};

struct ScreenshotRequest {
  std::string view; ///< A view's or layout's name, "layout", "window", or "" for the active view.
  int width = 1600;
  int height = 900;
  bool widgets = false;
  bool angles = false;  ///< A sheet of the view from six directions.
  bool isPadded = true; ///< To that very size. Else it has the view's proportions.
  std::size_t maxBytes = 0;
};

struct Picture {
  std::string bytes;
  std::string format; ///< png or jpeg.
  int width = 0;
  int height = 0;
  std::string view;
  Strings views;                 ///< All that it shows.
  std::array<int, 2> viewSize{}; ///< How large that is in ParaView.
  std::string preview;           ///< A small JPEG of the same, for the history.
};

class Renderer {
public:
  virtual ~Renderer() = default;
  virtual Picture screenshot(const ScreenshotRequest& request) = 0;
  /// A small JPEG of the active view, if that shows the scene as it is now without being drawn again; else "".
  virtual std::string thumbnail() = 0;
  /// Keeps what is drawn meanwhile off the screen, which then shows the scene as it is when the last copy goes.
  virtual std::shared_ptr<void> holdScreen() = 0;
  /// Draws a sketch over a render view, and shows that view at a time, until the last copy of what it gives goes.
  virtual std::shared_ptr<void> mark(const Sketch& sketch, const std::string& label, std::optional<double> time) = 0;
  /// A small copy of one picture, or a sheet of several. Nothing if none can be read.
  virtual std::optional<Picture> reproduce(const std::vector<Tile>& tiles) = 0;
};

class PictureJudge {
public:
  virtual ~PictureJudge() = default;
  /// All that hold now. It runs none of the pipeline's filters, and costs nothing while the views stay as they are.
  virtual Findings judgePictures() = 0;
};

/// Something that this ParaView offers.
struct CatalogEntry {
  std::string name;
  std::string kind;
  std::string text;
  std::string terms; ///< Further words to find it by.
  std::string label; ///< Those that count as much as its name.

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("name", self.name);
    visit("kind", self.kind);
    visit("text", self.text);
    visit("terms", self.terms);
  }
};

class Documentation {
public:
  virtual ~Documentation() = default;
  /// Changes when the catalog does.
  virtual std::size_t catalogVersion() = 0;
  virtual std::vector<CatalogEntry> catalog() = 0;
  /// What an entry of the catalog takes, as text.
  virtual std::string reference(const std::string& kind, const std::string& name) = 0;
};

/// For those who put a bridge together. Everything else asks for the part that it needs.
class Engine : public CodeRunner,
               public Snapshotter,
               public Inspector,
               public Renderer,
               public PictureJudge,
               public Documentation {};

} // namespace pvmcp
