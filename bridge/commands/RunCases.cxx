#include "bridge/commands/CasesResult.h"
#include "bridge/commands/CodeOptions.h"
#include "bridge/commands/Command.h"
#include "bridge/session/Figures.h"
#include "cases/CasePaths.h"
#include "cases/StudyOutput.h"
#include "cases/StudyRun.h"
#include "cases/Task.h"
#include "common/platform/Platform.h"
#include "history/results/Basis.h"

namespace pvmcp::commands {
namespace {

constexpr const char* kTableVariable = "cases";
constexpr std::size_t kMostSheetsShown = 4;
constexpr std::size_t kMostFilesWatched = 2000;
constexpr std::size_t kMostRowsKept = 100;

using FinishedStudy = std::pair<fs::path, StudyReport>;

JsonValue timeFrom(const std::optional<JsonValue>& given) {
  if (!given || given->is_number() || *given == "first" || *given == "last")
    return given.value_or(JsonValue());
  JsonValue number = JsonValue::parse(given->is_string() ? given->get<std::string>() : "", nullptr, false);
  if (!number.is_number())
    throw std::invalid_argument("'time' must be first, last or a number");
  return number;
}

/// Either side may be the name that the task uses.
std::map<std::string, Strings> renamesFrom(const JsonValue& given, const std::string& task) {
  const auto isInTask = [&](const std::string& name) {
    return contains(task, "'" + name + "'") || contains(task, dump(name));
  };
  std::map<std::string, Strings> renames;
  for (const auto& [name, others] : given.items())
    for (const JsonValue& other : others.is_array() ? others : JsonValue::array({others})) {
      if (!other.is_string())
        throw std::invalid_argument(R"('rename' maps an array's name to its other names, as in {"p": "pressure"})");
      if (!isInTask(name) && isInTask(other))
        renames[other].push_back(name);
      else
        renames[name].push_back(other);
    }
  return renames;
}

/// A case that failed or is doubtful, and a result that does not converge, each put the table in doubt.
Caveats doubtsAbout(const StudyReport& report) {
  std::vector<CaseReport> doubtful =
      filtered(report.cases, [](const CaseReport& one) { return one.status != CaseStatus::Ok; });
  Caveats doubts;
  for (const std::string& line : linesNeedingAttention(doubtful))
    doubts.push_back({"doubtful_case", Severity::Doubt, withShortPaths(line)});
  for (const auto& [name, found] : report.convergence.items())
    doubts.push_back({"convergence", textOf(found, "verdict") == "converging" ? Severity::Note : Severity::Doubt,
                      linesOfConvergence({{name, found}}).at(0)});
  return doubts;
}

struct RunCases {
  Strings cases;
  std::string output;
  std::string like;
  StepId firstStep = StepId::None;
  Strings shared;
  JsonValue rename = JsonValue::object();
  std::optional<JsonValue> time;
  std::optional<int> jobs;
  std::optional<JsonValue> slurm;
  bool allowsEffects = false;
  double timeoutSeconds = 0;
  std::string userRequest;

  void describe(CommandSpec& spec) {
    spec.name = kRunCases;
    spec.effect = Effect::Edits;
    spec.tool = "run_cases";
    spec.toolDescription =
        "Redo the task (the steps since `fresh`) for other files or folders, in parallel. Returns a table of its named "
        "results, a sheet of each saved figure, and the cases that need attention. Called again, it does only what "
        "changed. Use it instead of a loop over cases.";
    spec.parameters.add("cases", cases, "A pattern with *, or a list.").required();
    spec.parameters.add("output", output, "The study's folder.");
    spec.parameters.add("like", like, "The case that the task was done for, if unclear.");
    spec.parameters.add("from_step", firstStep);
    spec.parameters.add("shared", shared, "Files that all cases read.");
    spec.parameters.add("rename", rename, R"(Arrays' other names: {"p": "pressure"}.)");
    spec.parameters.add("time", time, "first, last or a number.").as(Parameter::TextOrScalar);
    spec.parameters.add("jobs", jobs).within(1, 256);
    spec.parameters.add("slurm", slurm, "sbatch's options, to run there.").as(Parameter::TextOrScalar);
    spec.parameters.add("allow_effects", allowsEffects, "Let it delete, run programs or contact hosts.");
    spec.parameters.add("timeout_s", timeoutSeconds);
    spec.parameters.add("request", userRequest);
    spec.propose = [this](Proposal& proposal, History& history, Timeline& timeline) {
      proposal.title = "Do the task again for " + listed(cases, 3);
      proposal.request = userRequest;
      proposal.reachesBeyondScene = true;
      const Task task(history, timeline.line(), firstStep);
      Strings leftOut;
      const Study study = plan(task, timeline, leftOut);
      proposal.code = task.recordedCode();
      proposal.details = {fmt::format(
          "It runs for {}, and {} {}.", counted(study.cases.size(), "case"),
          fs::exists(study.tableFile()) ? "overwrites the study in" : "writes new files into", study.folder.string())};
      proposal.warnIf(allowsEffects, "Each case may delete files, run programs and contact hosts.");
      proposal.warnIf(options().slurm.has_value(), "It is submitted to Slurm.");
    };
  }

  StudyOptions options() const {
    const bool usesSlurm = slurm && *slurm != false;
    return {jobs.value_or(0),
            usesSlurm ? std::optional(slurm->is_string() ? slurm->get<std::string>() : "") : std::nullopt};
  }

  Study plan(const Task& task, const Timeline& timeline, Strings& leftOut) const {
    if (const Strings effects = task.effects(); !effects.empty() && !allowsEffects)
      throw std::invalid_argument(
          fmt::format("each case would do this again: {}. If that is meant, pass allow_effects; "
                      "else start after it, with from_step",
                      listed(effects, 5)));
    Study study{output.empty() ? homeFolder() / "studies" / fmt::format("{}-{}", timeline.recording(), task.firstStep())
                               : fs::path(plainPath(output))};
    study.madeIn = study.folder.string();
    addCases(study, cases);
    study.like = like.empty() ? findOriginal(task.filesRead(), study.cases) : plainPath(like);
    if (!fs::exists(study.like))
      throw std::invalid_argument("the original case, " + study.like + ", is missing");
    study.cases.clear();
    leftOut = addCases(study, cases); // The original tells which of a pattern's matches are cases.
    for (const std::string& pattern : shared)
      append(study.shared, expandPattern(pattern));
    study.rename = renamesFrom(rename, rename.empty() ? "" : task.recordedCode());
    study.time = timeFrom(time);
    study.allowsEffects = allowsEffects;
    study.timeoutSeconds = timeoutSeconds;
    requireFitFolder(study);
    return study;
  }

  CasesResult run(const Request& request, History& history, Timeline& timeline, Inspector& inspector, StepRunner& steps,
                  Snapshotter& snapshotter, Renderer& renderer, CodeRunner& python) const {
    if (request.background)
      return record(request, steps, snapshotter, renderer);
    if (!inspector.areFilesLocal())
      throw std::invalid_argument("the data is on a remote server. Record the task in a ParaView on that machine");
    timeline.recordManualEditsIfCheap();
    const Task task(history, timeline.line(), firstStep);
    Strings leftOut;
    Study study = plan(task, timeline, leftOut);
    if (output.empty())
      platform::makePrivateFolder(study.folder);
    task.writeInto(study, [&](const char* function, const JsonValue& arguments) {
      return python.rewriteTask(function, arguments);
    });
    study.save();
    throw ContinueInBackground{[study, leftOut, options = options()](const Progress& progress) {
      StudyReport report = runStudy(study, options, progress);
      append(report.remarks, leftOut);
      return FinishedStudy(study.folder, report);
    }};
  }

  /// The table and the sheets, which are out of date once a case's data or the task's pipeline changes.
  static FoundResults resultsOf(const StudyReport& report, const Scene& scene) {
    FoundResult common;
    FileStamps ofOriginal;
    addToBasis(common.result.basis, ofOriginal, scene, {});
    if (report.inputs.size() <= kMostFilesWatched)
      common.stamps = report.inputs;
    else
      common.result.basis.doubt = "it has too many files to watch; run_cases checks them";
    common.stamps.insert(ofOriginal.begin(), ofOriginal.end());
    FoundResults results;
    Strings paths{report.table};
    append(paths, report.sheets);
    for (const std::string& path : paths) {
      NamedResult& result = results.emplace_back(common).result;
      result.path = path;
      result.name = (path == report.table ? "" : "sheets/") + fs::path(path).filename().string();
    }
    NamedResult& table = results[0].result;
    table.caveats = doubtsAbout(report);
    table.rows = tableInWords(report.cases, report.units);
    if (table.rows.size() > kMostRowsKept)
      *table.rows.erase(table.rows.begin() + kMostRowsKept, table.rows.end() - 1) = {"…"};
    return results;
  }

  CasesResult record(const Request& request, StepRunner& steps, Snapshotter& snapshotter, Renderer& renderer) const {
    const BackgroundOutcome& background = request.background.value();
    const auto& finished = std::any_cast<const FinishedStudy&>(background.value.get());
    const StudyReport& report = finished.second;
    CasesResult result{report.error.empty(), report.error};
    result.study = finished.first.string();
    result.hints = report.remarks;
    if (report.wasStopped)
      result.error = replaced(result.error, "stopped", "stopped by " + background.stoppedBy);
    if (result.ok) {
      result.summary = report.summary();
      result.cases = report.cases;
      result.units = report.units;
      result.convergence = report.convergence;
      result.table = report.table;
      result.variable = kTableVariable;
    }
    CodeRun run{result.ok ? fmt::format("{} = post.study_table({})", kTableVariable, dump(result.study)) : "",
                "Ran the task on " + (result.ok ? counted(report.cases.size(), "case") : listed(cases, 2))};
    run.request = userRequest;
    run.check = [&](Outcome& outcome) {
      outcome.error = result.error;
      outcome.out = result.ok ? result.summary : "";
      outcome.hints = linesNeedingAttention(report.cases);
      append(outcome.hints, linesOfConvergence(report.convergence));
      outcome.results = result.ok ? resultsOf(report, *snapshotter.capture()) : FoundResults();
    };
    const StepResult step = steps.execute(request, run);
    result.step = step.step;
    if (result.ok && !step.ok)
      result.hints.push_back("The table is no variable: " + step.error);
    for (const std::string& sheet : report.sheets)
      if (const auto copy =
              result.images.size() < kMostSheetsShown ? renderer.reproduce({{"", sheet, "", true}}) : std::nullopt)
        (result.images.emplace_back(encoded(*copy))).path = sheet;
    if (report.sheets.size() > kMostSheetsShown)
      result.hints.push_back("Further sheets are in " + (finished.first / "sheets").string());
    return result;
  }
};

} // namespace

CommandMaker makeRunCases = defineCommand<RunCases>;

} // namespace pvmcp::commands
