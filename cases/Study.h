#pragma once

#include "common/Files.h"
#include "history/Finding.h"
#include "history/results/NamedResult.h"

/// A study is one task, done for many cases. docs/storage.md describes its folder.
namespace pvmcp {

constexpr int kStudyFormat = 2;
constexpr std::size_t kMostCases = 10'000;

/// A data file or a folder.
struct Case {
  std::string name;
  std::string path;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("case", self.name);
    visit("path", self.path);
  }
};

/// The lowest and the highest value of each color map, by the figure's number and the array's name.
using ColorRanges = std::map<std::string, std::array<double, 2>>;

/// What is in study.json.
struct Study {
  fs::path folder;
  std::string madeIn; ///< Where the folder was when these paths were written.
  std::string like;   ///< The case for which the task was recorded.
  std::vector<Case> cases;
  Strings shared;
  std::map<std::string, Strings> rename; ///< By an array's name in the task, its names in other cases.
  JsonValue time;                        ///< Null, a number, "first" or "last".
  bool allowsEffects = false;
  double timeoutSeconds = 0;
  std::string workingFolder;
  Hash recordedTask = Hash::None; ///< Of task.py as it was written.
  Hash recordedViews = Hash::None;
  FileStamps recordedInputs;         ///< Empty in a study of the first release.
  std::string unseenInput;           ///< "it used `h5py`".
  std::vector<NamedResult> recorded; ///< What the original must give again.
  Strings writtenByTask;
  Strings knownErrors; ///< What ParaView reported for the original too, without the numbers.

  /// Throws std::invalid_argument, naming the fault.
  static Study load(const fs::path& folder);
  void save() const;
  /// Gives a task of format 1 today's first lines, and the folder today's library. Gives the hash of that.
  Hash bringUpToDate() const;

  fs::path taskFile() const { return folder / "task.py"; }
  fs::path viewsFile() const { return folder / "views.py"; }
  fs::path tableFile() const { return folder / "table.csv"; }
  fs::path folderOf(const Case& one) const;
  /// Where a path is that was written while the study was in `then`. Data may have been copied along with it.
  std::string locate(const std::string& path, const std::string& then) const;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    int format = kStudyFormat;
    visit("format", format);
    visit("made_in", self.madeIn);
    visit("like", self.like);
    visit("cases", self.cases, kAlways);
    visit("shared", self.shared, kAlways);
    visit("rename", self.rename, kAlways);
    visit("time", self.time, kAlways);
    visit("allow_effects", self.allowsEffects, kAlways);
    visit("timeout_s", self.timeoutSeconds, kAlways);
    visit("working_folder", self.workingFolder);
    visit("recorded_task", self.recordedTask);
    visit("recorded_views", self.recordedViews);
    visit("recorded_inputs", self.recordedInputs);
    visit("unseen_input", self.unseenInput);
    visit("recorded_results", self.recorded);
    visit("written_by_task", self.writtenByTask);
    visit("known_errors", self.knownErrors);
  }
};

/// One run of the task, as a worker is told of it.
struct CaseJob {
  Case subject;
  std::string folder;
  Hash key = Hash::None; ///< Of the task and of the settings that bear on the results.
  bool isControl = false;
  ColorRanges ranges;         ///< That its figures must cover.
  Hash listing = Hash::None;  ///< Of the case's folder when the job began.
  Hash software = Hash::None; ///< Of ParaView and the library.

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit(kInline, self.subject);
    visit("folder", self.folder);
    visit("key", self.key);
    visit("control", self.isControl);
    visit("ranges", self.ranges, kAlways);
    visit("listing", self.listing);
    visit("software", self.software);
  }
};

/// What that run gave, as its case.json has it.
struct CaseRecord {
  CaseJob job;
  std::string madeIn;
  FileStamps inputs;
  bool isWorthRetrying = false;
  std::string error;
  std::vector<NamedResult> results; ///< A file's path is from the case's folder.
  Strings hints;
  Caveats caveats; ///< Those of `post.measure`.
  std::string unseenInput;
  std::vector<double> bounds;
  int timeSteps = 0;
  std::optional<double> timeShown; ///< In its last figure.
  JsonValue settings;              ///< As `post.about` gives them.
  Strings typedPositions;          ///< In the task: "Origin = [0, 0, 5] (line 12)".
  std::vector<std::pair<std::string, int>>
      typedNames; ///< The original's, by which the task looks something up, and their lines.
  ColorRanges ownRanges;
  double seconds = 0;

  static fs::path fileIn(const fs::path& folder) { return folder / "case.json"; }
  /// Nothing if there is none, or if it is damaged: the case then runs again.
  static std::optional<CaseRecord> load(const fs::path& folder);
  /// Moves it into the case's folder, with all else that the case has written into that folder's draft.
  void publishWith(const fs::path& draft) const;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit(kInline, self.job);
    visit("made_in", self.madeIn);
    visit("inputs", self.inputs);
    visit("retry", self.isWorthRetrying);
    visit("error", self.error);
    visit("results", self.results);
    visit("hints", self.hints);
    visit("caveats", self.caveats);
    visit("unseen_input", self.unseenInput);
    visit("bounds", self.bounds);
    visit("time_steps", self.timeSteps);
    visit("time_shown", self.timeShown);
    visit("settings", self.settings);
    visit("typed_positions", self.typedPositions);
    visit("typed_names", self.typedNames);
    visit("own_ranges", self.ownRanges);
    visit("seconds", self.seconds);
  }
};

/// The lines of task.py after `CASE = Path("…")`, with which any pvpython can run it.
std::string linesToBeginTask(const std::string& variable);
/// Writes task.py or views.py. If someone has edited the old one, that is kept under another name.
void replaceKeepingEdits(const fs::path& file, const std::string& code, Hash asWritten);
/// For a run that left no record of its own, such as a crash.
void recordFailure(const CaseJob& job, const std::string& error);
/// The picture that stands for a figure on a sheet, such as a PNG for a PDF.
fs::path previewOf(const fs::path& figure);

} // namespace pvmcp
