#include "cases/Workers.h"

#include "common/ParaViewPrograms.h"

#include <regex>
#include <thread>

namespace pvmcp {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kPollInterval{5};
constexpr std::chrono::seconds kTimeToStart{60};
/// ParaView keeps a little of every display that it has had, so a worker is replaced after so many cases.
constexpr int kCasesEach = 100;
constexpr unsigned kMostByDefault = 8; // Each holds a case's data in memory.

std::string withoutColors(const std::string& log) {
  return std::regex_replace(log, std::regex("\033\\[[0-9;]*m"), "");
}

} // namespace

class Workers::Worker {
public:
  Worker(const Study& study, std::map<std::string, std::string> variables) : study_(study) {
    fs::create_directory(mailbox_ / "tmp");
    variables["PARAVIEW_MCP_MAILBOX"] = (mailbox_ / "").string();
    variables["PARAVIEW_MCP_HOME"] = (mailbox_ / "tmp").string(); // For cleaned copies.
    variables["TMPDIR"] = (mailbox_ / "tmp").string();
    variables["PYTHONDONTWRITEBYTECODE"] = "1";
    const fs::path script = installationFolder() / PVMCP_LIBRARY_FOLDER / "headless/serve.py";
    process_.emplace(Strings{paraViewProgram("pvpython").string(), "--dr", "--no-mpi", script.string()},
                     platform::Process::Options{variables, mailbox_ / "log", mailbox_ / "log"});
  }

  std::optional<CaseJob> job;

  void send(JsonValue message) {
    message["study"] = study_.folder.string();
    writeFile(mailbox_ / "log", "");
    replaceFile(mailbox_ / "job.json", dump(message));
    sent_ = Clock::now();
    ++jobs_;
  }

  /// Nothing while it works; then "" or why it failed.
  std::optional<std::string> poll() {
    const std::optional<int> exitCode = process_->wait({});
    if (fs::exists(mailbox_ / "done")) {
      isUsedUp_ = !readFile(mailbox_ / "done").empty() || jobs_ >= kCasesEach || exitCode;
      fs::remove(mailbox_ / "done");
      return "";
    }
    if (jobs_ == 1 && fs::exists(mailbox_ / "job.json") && Clock::now() - started_ < kTimeToStart)
      sent_ = Clock::now(); // Its start is not the case's time.
    isUsedUp_ = exitCode || std::chrono::duration<double>(Clock::now() - sent_).count() > study_.timeoutSeconds;
    if (!isUsedUp_)
      return std::nullopt;
    if (!exitCode)
      return "it timed out after " + formatDuration(study_.timeoutSeconds * 1000) + "; timeout_s allows more";
    constexpr int kFirstSignal = 128;
    return trimmed(fmt::format("ParaView crashed ({} {}). {}", *exitCode > kFirstSignal ? "signal" : "exit code",
                               *exitCode % kFirstSignal,
                               headAndTail(withoutColors(trimmed(readFile(mailbox_ / "log"))), 400)));
  }

  bool isUsedUp() const { return isUsedUp_; }

private:
  const Study& study_;
  ScratchFolder mailbox_;
  std::optional<platform::Process> process_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point sent_;
  int jobs_ = 0;
  bool isUsedUp_ = false;
};

Workers::Workers(const Study& study, int count)
    : study_(study), count_(count > 0 ? static_cast<unsigned>(count)
                                      : std::clamp(std::thread::hardware_concurrency(), 1U, kMostByDefault)) {}

Workers::~Workers() = default;

Workers::Worker& Workers::idleWorker() {
  workers_.remove_if([](const Worker& worker) { return worker.isUsedUp(); });
  for (Worker& worker : workers_)
    if (!worker.job)
      return worker;
  if (!display_ && platform::VirtualDisplay::obstacle().empty()) // On a real one, their windows would pop up.
    display_.emplace();
  return workers_.emplace_back(study_, display_ ? display_->environment() : std::map<std::string, std::string>());
}

void Workers::run(const std::function<std::optional<CaseJob>()>& next, const JobEnded& ended,
                  const std::function<void()>& whileWaiting) {
  for (std::size_t busy = 0;; std::this_thread::sleep_for(kPollInterval)) {
    for (Worker& worker : workers_)
      if (const std::optional<std::string> failure = worker.job ? worker.poll() : std::nullopt) {
        whileWaiting(); // A worker that ends because all must is no failure of its case.
        const CaseJob job = std::exchange(worker.job, std::nullopt).value_or(CaseJob());
        --busy;
        if (!failure->empty())
          recordFailure(job, *failure);
        ended(job);
      }
    for (std::optional<CaseJob> job; busy < count_ && (job = next()); ++busy) {
      Worker& worker = idleWorker();
      worker.send(*job);
      worker.job = job;
    }
    if (busy == 0)
      return;
    whileWaiting();
  }
}

void Workers::runCode(const std::string& code, const std::function<void()>& whileWaiting) {
  Worker& worker = idleWorker();
  worker.send({{"code", code}});
  std::optional<std::string> failure;
  for (; !(failure = worker.poll()); std::this_thread::sleep_for(kPollInterval))
    whileWaiting();
  if (!failure->empty())
    throw std::runtime_error(*failure);
}

} // namespace pvmcp
