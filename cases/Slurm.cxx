#include "cases/Slurm.h"

#include "common/ParaViewPrograms.h"
#include "common/ScopeExit.h"

#include <iomanip>
#include <sstream>
#include <thread>

namespace pvmcp {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMostTasks = 1000; // Slurm's usual limit for an array.
constexpr auto kLongestPause = 10s;      // Between questions to Slurm, which all of a cluster's users share.

constexpr auto kDelayOfSharedFiles = 75s; // NFS remembers that a file was missing for up to a minute.
constexpr auto kLongestSilence = 30min;

/// Gives what it printed. Throws std::runtime_error if it fails.
std::string runSlurmCommand(Strings command) {
  if (!platform::findProgram(command[0]))
    throw std::runtime_error("Slurm's " + command[0] + " is not on PATH");
  const std::string name = command[0];
  if (name != "sbatch") { // The user's own variables would filter the jobs.
    Strings unset{"env"};
    for (const char* prefix : {"SQUEUE_", "SCANCEL_"})
      for (const char* filter : {"ACCOUNT", "LICENSES", "NAME", "NAMES", "PARTITION", "QOS", "STATE", "STATES", "USERS",
                                 "FORMAT2", "INTERACTIVE"})
        append(unset, {"-u", prefix + std::string(filter)});
    command.insert(command.begin(), unset.begin(), unset.end());
  }
  const ScratchFolder folder;
  platform::Process process(command, {{}, folder / "out", folder / "err"});
  if (process.wait(2min) != 0)
    throw std::runtime_error(name + " failed: " + trimmed(readFile(folder / "err")));
  return trimmed(readFile(folder / "out"));
}

/// A submitted array, as Slurm and the shared file system show it.
class Watch {
public:
  explicit Watch(const std::string& submitted) : array_(split(submitted, ';').at(0)) {
    if (const std::size_t at = submitted.find(';'); at != std::string::npos)
      cluster_ = {"--clusters=" + submitted.substr(at + 1)};
  }

  const std::string& array() const { return array_; }

  /// A controller that is busy or restarts does not answer, which says nothing of the jobs.
  void ask() {
    Strings command{"squeue", "--me", "--all", "--noheader", "--array", "--states=all", "--format=%F %K %T"};
    append(command, cluster_);
    try {
      const Strings lines = split(runSlurmCommand(command), '\n');
      states_.emplace();
      for (const std::string& line : lines)
        if (const Strings parts = split(line, ' '); parts.size() == 3 && parts[0] == array_)
          (*states_)[std::strtoul(parts[1].c_str(), nullptr, 10)] = parts[2];
      answered_ = std::chrono::steady_clock::now();
    } catch (const std::runtime_error& error) {
      states_.reset();
      if (std::chrono::steady_clock::now() - answered_ > kLongestSilence) {
        isGivenUp_ = true;
        throw std::runtime_error(
            fmt::format("{}. The array {} goes on; run the study again once it has ended", error.what(), array_));
      }
    }
  }

  /// The state in which a task has ended for good, once its records have had the time to show; else nothing.
  std::optional<std::string> endOf(std::size_t task) {
    if (!states_)
      return std::nullopt;
    const std::string state = states_->count(task) != 0 ? states_->at(task) : "";
    const bool wasKilled =
        contains(" BOOT_FAIL CANCELLED DEADLINE FAILED NODE_FAIL OUT_OF_MEMORY PREEMPTED TIMEOUT ", " " + state + " ");
    if (!wasKilled && state != "COMPLETED" && !state.empty()) {
      overSince_.erase(task);
      return std::nullopt;
    }
    const auto now = std::chrono::steady_clock::now();
    if (now - overSince_.try_emplace(task, now).first->second < (wasKilled ? 2s : kDelayOfSharedFiles))
      return std::nullopt;
    if (state.empty() && isKnownToController(task)) {
      overSince_.erase(task);
      return std::nullopt;
    }
    return state;
  }

  void cancel() const {
    Strings command{"scancel", array_};
    append(command, cluster_);
    if (!isGivenUp_)
      platform::Process(command, {}).wait(1min);
  }

private:
  /// A site may hide a job from squeue. Slurm forgets one some minutes after its end.
  bool isKnownToController(std::size_t task) const {
    Strings command{"scontrol"};
    append(command, cluster_);
    append(command, {"show", "job", fmt::format("{}_{}", array_, task)});
    const ScratchFolder folder;
    return platform::findProgram("scontrol") &&
           platform::Process(command, {{}, folder / "out", folder / "out"}).wait(2min) == 0;
  }

  std::string array_;
  Strings cluster_;
  std::optional<std::map<std::size_t, std::string>> states_;
  std::map<std::size_t, std::chrono::steady_clock::time_point> overSince_;
  std::chrono::steady_clock::time_point answered_ = std::chrono::steady_clock::now();
  bool isGivenUp_ = false;
};

std::string forShell(const fs::path& path) {
  return "'" + replaced(path.string(), "'", R"('\'')") + "'";
}

/// The options are like "--partition=short --time=30". No shell reads them.
Strings sbatchOptionsIn(const std::string& text) {
  Strings options;
  std::istringstream words(text);
  for (std::string word; words >> std::quoted(word);) {
    if (startsWith(word, "--arr") || startsWith(word, "-a"))
      throw std::invalid_argument("the study makes its own array, so leave out " + word +
                                  "; `jobs` says how many of its tasks run at once");
    options.push_back(word);
  }
  return options;
}

/// Gives the array's number and, after a semicolon, its cluster if that is another.
std::string submitArray(const Study& study, const StudyOptions& options, const Strings& sbatchOptions,
                        const std::vector<CaseJob>& jobs, std::size_t tasks) {
  const fs::path folder = study.folder / "slurm";
  const fs::path list = folder / fmt::format("jobs-{}.json", nowMs());
  fs::create_directories(folder);
  writeFile(list, dump({{"tasks", tasks}, {"jobs", jobs}}));
  writeFile(folder / "task.sh",
            fmt::format("#!/bin/sh\nexec {} cases {} --array-task {}{}\n",
                        forShell(installationFolder() / "bin/paraview-mcp"), forShell(study.folder), forShell(list),
                        options.pvpython.empty() ? "" : " --pvpython " + forShell(pvpythonFor(options))));
  Strings command{"sbatch", "--job-name=paraview-cases",
                  fmt::format("--array=0-{}{}", tasks - 1, options.jobs > 0 ? fmt::format("%{}", options.jobs) : "")};
  append(command, sbatchOptions);
  append(command, {"--parsable", "--chdir=" + folder.string(), "--output=%A_%a.log", (folder / "task.sh").string()});
  return split(runSlurmCommand(command), '\n').back();
}

std::string whyNoRecord(const Study& study, const std::string& array, std::size_t task, const std::string& state) {
  const std::string log = trimmed(readFileIfThere(study.folder / "slurm" / fmt::format("{}_{}.log", array, task)));
  return trimmed(fmt::format("Slurm's task {}_{} ended before this case did{}. {}", array, task,
                             state.empty() ? "" : ", as " + state, headAndTail(log, 400)));
}

} // namespace

void runOnSlurm(const Study& study, const StudyOptions& options, const std::function<std::optional<CaseJob>()>& next,
                const JobEnded& ended, const std::function<void()>& whileWaiting) {
  const Strings sbatchOptions = sbatchOptionsIn(options.slurm.value_or(""));
  std::vector<CaseJob> jobs;
  std::set<std::size_t> open;
  while (const std::optional<CaseJob> job = next()) {
    fs::remove(CaseRecord::fileIn(job->folder));
    open.insert(jobs.size());
    jobs.push_back(*job);
  }
  if (jobs.empty())
    return;
  const std::size_t tasks = std::min(jobs.size(), kMostTasks);
  Watch watch(submitArray(study, options, sbatchOptions, jobs, tasks));
  const ScopeExit cancel([&] {
    if (!open.empty())
      watch.cancel();
  });

  const auto started = std::chrono::steady_clock::now();
  while (!open.empty()) {
    const auto now = std::chrono::steady_clock::now();
    const auto pause = std::min<std::chrono::steady_clock::duration>(500ms + (now - started) / 20, kLongestPause);
    for (; std::chrono::steady_clock::now() < now + pause; std::this_thread::sleep_for(50ms))
      whileWaiting();
    watch.ask();
    for (const std::size_t index : std::set(open)) {
      if (!fs::exists(CaseRecord::fileIn(jobs[index].folder))) {
        const std::optional<std::string> state = watch.endOf(index % tasks);
        if (!state)
          continue;
        recordFailure(jobs[index], whyNoRecord(study, watch.array(), index % tasks, *state));
      }
      open.erase(index);
      ended(jobs[index]);
    }
  }
}

void runArrayTask(const Study& study, const StudyOptions& options, const fs::path& jobList) {
  const JsonValue list = JsonValue::parse(readFile(jobList));
  const std::size_t tasks = list.at("tasks");
  std::size_t index = std::stoul(environment("SLURM_ARRAY_TASK_ID"));
  const auto next = [&]() -> std::optional<CaseJob> {
    if (index >= list["jobs"].size())
      return std::nullopt;
    return list["jobs"][std::exchange(index, index + tasks)].get<CaseJob>();
  };
  Workers(study, {1, std::nullopt, options.pvpython})
      .run(
          next, [](const CaseJob&) {}, [] {});
}

} // namespace pvmcp
