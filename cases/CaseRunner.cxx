#include "cases/CaseRunner.h"

#include "bridge/session/StepRunner.h"
#include "cases/CaseLiterals.h"
#include "cases/CasePaths.h"
#include "cases/OwnFiles.h"
#include "history/files/CleanedCopies.h"
#include "history/files/Pieces.h"
#include "scene/PythonText.h"

#include <thread>

namespace pvmcp {
namespace {

constexpr std::int64_t kBytesHashedForACase = std::int64_t{4} << 30U;

/// A case's files are its own to overwrite, so no versions are kept.
struct NoFileVersions : FileListener {
  void willWrite(const fs::path&) override {}
  void willReplace(const fs::path&) override {}
  void willRename(const fs::path&, const fs::path&) override {}
  void writerWillWrite(const std::vector<fs::path>&) override {}
};

/// "NameError: … (line 12 of task.py)".
std::string withPlace(const Outcome& outcome) {
  const std::size_t frame = outcome.traceback.rfind("File \"<step");
  const std::size_t line = outcome.traceback.find("line ", frame);
  return frame == std::string::npos
             ? outcome.error
             : fmt::format("{} (line {} of task.py)", outcome.error, std::atoi(outcome.traceback.c_str() + line + 5));
}

class CaseRunner {
public:
  CaseRunner(Engine& engine, Study study) : engine_(engine), study_(std::move(study)) {}

  void run(const CaseJob& job) {
    const std::int64_t started = nowMs();
    if (!empty_) {
      require(readFileIfThere(study_.viewsFile()));
      empty_ = engine_.capture();
    }
    draft_ = makeDraftOf(job.folder).string();
    record_ = {job, study_.folder.string()};
    record_.listing = listingOf(job.subject.path);
    engine_.resetNamespace();
    require("__import__('paraview_mcp_bridge.case').case.begin(" + pythonLiteral(settingsFor(job)) + ")");
    const Outcome outcome = execute(withCaseAtTop(readFile(study_.taskFile()), job.subject.path));
    require("__import__('paraview_mcp_bridge.case').case.end()");

    noteVerdicts(outcome);
    noteResults(outcome);
    noteInputs(outcome, started);
    record_.seconds = static_cast<double>(nowMs() - started) / 1000;
    if (const std::string log = outcome.out + outcome.err + outcome.traceback; !log.empty())
      writeFile(fs::path(draft_) / "log.txt", log);
    try {
      record_.publishWith(draft_);
    } catch (const std::runtime_error& error) {
      recordFailure(job, error.what());
    }
    isSpoiled_ = outcome.mustRollBack || !engine_.restore(empty_, {false, false, false}).isDone;
  }

  /// Throws std::runtime_error if it fails.
  void require(const std::string& code) {
    if (const Outcome outcome = execute(code); !outcome.error.empty())
      throw std::runtime_error(outcome.error + "\n" + outcome.traceback);
  }

  /// Whether a case has left something that the next might meet.
  bool isSpoiled() const { return isSpoiled_; }

private:
  Outcome execute(const std::string& code) {
    Script script{code, StepId{++steps_}, JsonValue::object(), &noVersions_};
    script.judgesFigures = true;
    script.answer = [this](const JsonValue& question) { return answer(question); };
    return engine_.execute(script);
  }

  JsonValue settingsFor(const CaseJob& job) const {
    const fs::path original = homeOf(study_.like);
    const fs::path folder = isWithin(study_.workingFolder, original.string())
                                ? homeOf(job.subject.path) / fs::path(study_.workingFolder).lexically_relative(original)
                                : fs::path(study_.workingFolder);
    return {{"folder", draft_},
            {"working_folder", fs::is_directory(folder) ? folder.string() : draft_},
            {"allow_effects", study_.allowsEffects},
            {"written_by_task", study_.writtenByTask},
            {"rename", study_.rename},
            {"time", job.isControl ? JsonValue() : study_.time},
            {"ranges", job.ranges},
            {"names", counterpartNames(study_.like, job.subject.path)}};
  }

  JsonValue answer(const JsonValue& facts) {
    facts.at("bounds").get_to(record_.bounds);
    facts.at("time_steps").get_to(record_.timeSteps);
    facts.at("ranges").get_to(record_.ownRanges);
    facts.at("caveats").get_to(record_.caveats);
    facts.at("read").get_to(readByReaders_);
    facts.at("unreadable").get_to(unreadable_);
    return JsonValue::object();
  }

  /// A reader's complaint often lacks the file's name, and what the code raised next is only its consequence.
  std::string errorFor(const std::string& complaint) const {
    if (!unreadable_.empty())
      return fmt::format("{} could not be read. ParaView reported: {}", listed(unreadable_, 3), complaint);
    return "ParaView reported: " + complaint + (record_.error.empty() ? "" : " Then: " + record_.error);
  }

  /// VTK's errors raise nothing, and leave a filter with no data or a part of it.
  void noteVerdicts(const Outcome& outcome) {
    record_.error = outcome.error.empty() ? "" : withPlace(outcome);
    bool hasReportedError = false;
    for (const Message& message : outcome.messages) {
      const std::string text = shortened(firstLine(message.text), 300);
      const Strings& known = study_.knownErrors;
      if (std::count(known.begin(), known.end(), withoutNumbers(firstLine(message.text))) != 0)
        continue;
      if (message.level != "error")
        record_.caveats.push_back({"reader_warning", Severity::Doubt, "ParaView warned: " + text});
      else if (!std::exchange(hasReportedError, true))
        record_.error = errorFor(text);
    }
    if (outcome.error.empty()) {
      Findings findings = diagnose(engine_, describeChanges({*empty_, *engine_.capture()}), outcome);
      append(findings, without(outcome.findings, findings));
      for (const Finding& finding : findings)
        record_.hints.push_back(finding.text);
    }
    append(record_.hints, outcome.hints);
    const auto isProgram = [](const std::string& effect) { return startsWith(effect, "ran "); };
    const auto program = std::find_if(outcome.untracked.begin(), outcome.untracked.end(), isProgram);
    record_.unseenInput = !outcome.unseenInput.empty()         ? "it uses `" + outcome.unseenInput + "`"
                          : program != outcome.untracked.end() ? "it " + *program
                          : !outcome.hosts.empty()             ? "it contacted " + outcome.hosts[0]
                                                               : "";
  }

  void noteResults(const Outcome& outcome) {
    for (const FoundResult& found : outcome.results) {
      const NamedResult& result = found.result;
      if (result.isFile() && !isWithin(result.path, draft_))
        continue; // It is a temporary file.
      record_.results.push_back({result.name, result.value, result.unit,
                                 result.isFile() ? fs::path(result.path).lexically_relative(draft_).string() : ""});
      for (const Figure& figure : outcome.figures)
        if (result.isFile() && figure.path == result.path && previewOf(result.path) != result.path)
          writeFile(previewOf(result.path), figure.tiles.back().png);
    }
  }

  void noteInputs(const Outcome& outcome, std::int64_t startedMs) {
    std::set<std::string> paths;
    for (const std::string& path : readByReaders_)
      paths.insert(originalOf(path).value_or(Original{path}).path);
    for (const auto& [path, stamp] : outcome.readByPython)
      if (!isCleanedCopy(path) && (stamp || !endsWith(path, ".py")))
        paths.insert(path);
    // What a failure was due to is not known, so a change to any of the case's files is worth another try.
    const std::string& own = record_.job.subject.path;
    for (const std::string& path :
         record_.error.empty() ? Strings() : expandPattern(fs::is_directory(own) ? own + "/*" : own))
      paths.insert(path);
    LocalFiles files;
    std::int64_t bytesToRead = kBytesHashedForACase;
    for (const std::string& path : paths) {
      if (isWithin(path, draft_) || isWithin(path, environment("TMPDIR")))
        continue;
      const std::optional<FileStamp>& stamp = record_.inputs.stamps[path] = files.stamp(path, bytesToRead);
      if (stamp && !fs::is_directory(path) &&
          stamp->file.seconds * 1000 + stamp->file.nanoseconds.value_or(0) / 1'000'000 > startedMs &&
          stamp->file.seconds * 1000 <= nowMs()) {
        record_.isWorthRetrying = true;
        record_.unseenInput = path + " changed while it ran";
      }
    }
  }

  Engine& engine_;
  Study study_;
  NoFileVersions noVersions_;
  ScenePtr empty_;
  std::int64_t steps_ = 0;
  bool isSpoiled_ = false;
  CaseRecord record_;
  std::string draft_; ///< The folder into which the running case writes.
  Strings readByReaders_;
  Strings unreadable_; ///< The names of the files whose readers gave no data.
};

} // namespace

void serveStudy(Engine& engine, const fs::path& mailbox) {
  std::optional<CaseRunner> runner;
  while (true) {
    if (!fs::exists(mailbox / "job.json")) {
      std::this_thread::sleep_for(std::chrono::milliseconds(3));
      continue;
    }
    const JsonValue job = JsonValue::parse(readFile(mailbox / "job.json"));
    fs::remove(mailbox / "job.json");
    if (!runner)
      runner.emplace(engine, Study::load(textOf(job, "study")));
    job.contains("code") ? runner->require(job["code"]) : runner->run(job);
    replaceFile(mailbox / "done", runner->isSpoiled() ? "spoiled" : "");
  }
}

} // namespace pvmcp
