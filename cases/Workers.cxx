#include "cases/Workers.h"

#include "cases/CasePaths.h"
#include "cases/OwnFiles.h"
#include "common/ParaViewPrograms.h"
#include "history/files/LocalFiles.h"

#include <regex>
#include <thread>

namespace pvmcp {
namespace {

constexpr std::int64_t kBytesHashedForACase = std::int64_t{4} << 30U;
constexpr std::size_t kComparedOfAMessage = 100;

/// VTK's errors raise nothing, and leave a filter with no data or a part of it.
void noteMessages(CaseRecord& record, const JsonValue& outcome, const Strings& knownErrors) {
  const auto unreadable = outcome.at("unreadable").get<Strings>();
  bool hasReportedError = false;
  for (const JsonValue& message : outcome.at("messages")) {
    const std::string text = textOf(message, "text");
    const auto isSame = [start = withoutNumbers(text).substr(0, kComparedOfAMessage)](const std::string& known) {
      return startsWith(known, start);
    };
    if (anyOf(knownErrors, isSame))
      continue;
    if (message.at("is_error") == false)
      record.caveats.push_back({"reader_warning", Severity::Doubt, "ParaView warned: " + text});
    // A reader's complaint often lacks the file's name, and what the code raised next is only its consequence.
    else if (!std::exchange(hasReportedError, true))
      record.error = unreadable.empty()
                         ? "ParaView reported: " + text + (record.error.empty() ? "" : " Then: " + record.error)
                         : fmt::format("{} could not be read. ParaView reported: {}", listed(unreadable, 3), text);
  }
}

void noteInputs(CaseRecord& record, const JsonValue& outcome, std::int64_t startedMs) {
  LocalFiles files;
  std::int64_t bytesToRead = kBytesHashedForACase;
  for (const std::string& path : outcome.at("read").get<Strings>()) {
    const std::optional<FileStamp>& stamp = record.inputs[path] = files.stamp(path, bytesToRead);
    if (stamp && stamp->file.seconds * 1000 + stamp->file.nanoseconds.value_or(0) / 1'000'000 > startedMs &&
        stamp->file.seconds * 1000 <= nowMs()) {
      record.isWorthRetrying = true;
      record.unseenInput = path + " changed while it ran";
    }
  }
  if (listingOf(record.job.subject.path) != record.job.listing) {
    record.isWorthRetrying = true;
    record.unseenInput = "its folder changed while it ran";
  }
}

/// What the worker is told. The case writes into `draft`.
JsonValue instructionsFor(const Study& study, const CaseJob& job, const fs::path& draft) {
  const fs::path original = homeOf(study.like);
  const fs::path folder = !study.like.empty() && isWithin(study.workingFolder, original.string())
                              ? homeOf(job.subject.path) / fs::path(study.workingFolder).lexically_relative(original)
                              : fs::path(study.workingFolder);
  const bool hasFigures = anyOf(study.recorded, &NamedResult::isFigure);
  JsonValue questions = JsonValue::object();
  for (const NamedResult& result : study.recorded)
    questions[result.name] = result.questions;
  return {{"questions", questions},
          {"study", study.folder.string()},
          {"like", study.like},
          {"path", job.subject.path},
          {"out", draft.string()},
          {"working_folder", (fs::is_directory(folder) ? folder : draft).string()},
          {"allow_effects", study.allowsEffects},
          {"written_by_task", study.writtenByTask},
          {"rename", study.rename},
          {"time", job.isControl ? JsonValue() : study.time},
          {"ranges", job.ranges},
          {"has_figures", hasFigures},
          {"names", counterpartNames(study.like, job.subject.path)}};
}

/// Turns what the worker has found into the case's record, and moves that into place with the case's files.
void recordOutcome(const Study& study, const CaseJob& job, const fs::path& draft, const JsonValue& outcome,
                   std::int64_t startedMs) {
  CaseRecord record = outcome;
  record.job = job;
  record.madeIn = study.folder.string();
  record.seconds = static_cast<double>(nowMs() - startedMs) / 1000;
  record.unseenInput = record.unseenInput.empty() ? study.unseenInput : record.unseenInput;
  for (NamedResult& result : std::exchange(record.results, {})) {
    if (result.isFile() && !result.isFigure() && !isTableFile(result.path))
      continue;
    result.path = result.isFile() ? fs::path(result.path).lexically_relative(draft).string() : "";
    record.results.push_back(std::move(result));
  }
  noteMessages(record, outcome, study.knownErrors);
  noteInputs(record, outcome, startedMs);
  try {
    record.publishWith(draft);
  } catch (const std::runtime_error& error) {
    recordFailure(job, error.what());
  }
}

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kPollInterval{5};
constexpr std::chrono::seconds kTimeToStart{60};
constexpr unsigned kMostByDefault = 8; // Each holds a case's data in memory.

std::string withoutColors(const std::string& log) {
  return std::regex_replace(log, std::regex("\033\\[[0-9;]*m"), "");
}

} // namespace

fs::path pvpythonFor(const StudyOptions& options) {
  if (options.pvpython.empty())
    return paraViewProgram("pvpython");
  if (fs::is_regular_file(options.pvpython))
    return fs::absolute(options.pvpython);
  if (const auto found = platform::findProgram(options.pvpython))
    return *found;
  throw std::runtime_error("there is no program " + options.pvpython);
}

class Workers::Worker {
public:
  Worker(const Study& study, const StudyOptions& options, std::map<std::string, std::string> variables)
      : study_(study) {
    fs::create_directory(mailbox_ / "tmp");
    variables["PARAVIEW_MCP_MAILBOX"] = (mailbox_ / "").string();
    variables["PARAVIEW_MCP_HOME"] = variables["TMPDIR"] = (mailbox_ / "tmp").string();
    if (const fs::path plugin = installationFolder() / PVMCP_LIBRARY_FOLDER / "headless";
        options.pvpython.empty() && fs::exists(plugin))
      variables["PARAVIEW_MCP_HEADLESS"] = plugin.string();
    writeFile(mailbox_ / "start.py",
              fmt::format("__import__('sys').path.insert(0, {})\n"
                          "__import__('importlib').import_module('paraview_post.study.worker').main()\n",
                          dump((study.folder / "lib").string())));
    process_.emplace(Strings{pvpythonFor(options).string(), "--dr", "--no-mpi", (mailbox_ / "start.py").string()},
                     platform::Process::Options{variables, mailbox_ / "log", mailbox_ / "log"});
  }

  std::optional<CaseJob> job;

  void send(const JsonValue& message) {
    writeFile(mailbox_ / "log", "");
    replaceFile(mailbox_ / "job.json", dump(message));
    sent_ = Clock::now();
  }

  void start(const CaseJob& next) {
    job = next;
    startedMs_ = nowMs();
    draft_ = makeDraftOf(next.folder);
    send(instructionsFor(study_, next, draft_));
  }

  void record(const CaseJob& ended, const std::string& failure) const {
    const JsonValue outcome = JsonValue::parse(readFileIfThere(mailbox_ / "outcome.json"), nullptr, false);
    if (failure.empty() && outcome.is_object())
      recordOutcome(study_, ended, draft_, outcome, startedMs_);
    else
      recordFailure(ended, failure.empty() ? "it ended its process before the task's end" : failure);
  }

  /// Nothing while it works; then "" or why it failed. Where there are no forks, the process itself ends with its job.
  std::optional<std::string> poll() {
    std::optional<int> exitCode = process_->wait({});
    hasEnded_ = exitCode.has_value();
    if (fs::exists(mailbox_ / "done")) {
      exitCode = std::stoi(readFile(mailbox_ / "done"));
      fs::remove(mailbox_ / "done");
    }
    if (fs::exists(mailbox_ / "job.json") && Clock::now() - started_ < kTimeToStart)
      sent_ = Clock::now(); // Its start is not the case's time.
    if (!exitCode && std::chrono::duration<double>(Clock::now() - sent_).count() <= study_.timeoutSeconds)
      return std::nullopt;
    if (!exitCode) {
      hasEnded_ = true;
      process_.reset();
      return "it timed out after " + formatDuration(study_.timeoutSeconds * 1000) + "; timeout_s allows more";
    }
    constexpr int kFirstSignal = 128;
    return *exitCode == 0
               ? ""
               : trimmed(fmt::format("ParaView crashed ({} {}). {}", *exitCode > kFirstSignal ? "signal" : "exit code",
                                     *exitCode % kFirstSignal,
                                     headAndTail(withoutColors(trimmed(readFile(mailbox_ / "log"))), 800)));
  }

  bool hasEnded() const { return hasEnded_; }

private:
  const Study& study_;
  ScratchFolder mailbox_;
  std::optional<platform::Process> process_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point sent_;
  std::int64_t startedMs_ = 0;
  fs::path draft_;
  bool hasEnded_ = false;
};

Workers::Workers(const Study& study, StudyOptions options)
    : study_(study), options_(std::move(options)),
      count_(options_.jobs > 0 ? static_cast<unsigned>(options_.jobs)
                               : std::clamp(std::thread::hardware_concurrency(), 1U, kMostByDefault)) {}

Workers::~Workers() = default;

Workers::Worker& Workers::idleWorker() {
  workers_.remove_if([](const Worker& worker) { return worker.hasEnded(); });
  for (Worker& worker : workers_)
    if (!worker.job)
      return worker;
  if (!display_ && platform::VirtualDisplay::obstacle().empty()) // On a real one, their windows would pop up.
    display_.emplace();
  return workers_.emplace_back(study_, options_,
                               display_ ? display_->environment() : std::map<std::string, std::string>());
}

void Workers::run(const std::function<std::optional<CaseJob>()>& next, const JobEnded& ended,
                  const std::function<void()>& whileWaiting) {
  for (std::size_t busy = 0;; std::this_thread::sleep_for(kPollInterval)) {
    for (Worker& worker : workers_)
      if (const std::optional<std::string> failure = worker.job ? worker.poll() : std::nullopt) {
        whileWaiting(); // A worker that ends because all must is no failure of its case.
        const CaseJob job = std::exchange(worker.job, std::nullopt).value_or(CaseJob());
        --busy;
        worker.record(job, *failure);
        ended(job);
      }
    for (std::optional<CaseJob> job; busy < count_ && (job = next()); ++busy)
      idleWorker().start(*job);
    if (busy == 0)
      return;
    whileWaiting();
  }
}

void Workers::draw(const JsonValue& request, const std::function<void()>& whileWaiting) {
  Worker& worker = idleWorker();
  worker.send(request);
  std::optional<std::string> failure;
  for (; !(failure = worker.poll()); std::this_thread::sleep_for(kPollInterval))
    whileWaiting();
  if (!failure->empty())
    throw std::runtime_error(*failure);
}

} // namespace pvmcp
