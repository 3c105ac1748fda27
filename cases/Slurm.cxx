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

/// Gives what it printed. Throws std::runtime_error if it fails.
std::string runSlurmCommand(const Strings& command) {
  if (!platform::findProgram(command[0]))
    throw std::runtime_error("Slurm's " + command[0] + " is not on PATH");
  const ScratchFolder folder;
  platform::Process process(command, {{}, folder / "out", folder / "err"});
  if (process.wait(2min) != 0)
    throw std::runtime_error(command[0] + " failed: " + trimmed(readFile(folder / "err")));
  return trimmed(readFile(folder / "out"));
}

/// By each task's number. Slurm forgets a job some minutes after its end.
std::map<std::size_t, std::string> statesOf(const std::string& array) {
  std::map<std::size_t, std::string> states;
  for (const std::string& line :
       split(runSlurmCommand({"squeue", "--me", "--noheader", "--array", "--states=all", "--format=%F %K %T"}), '\n'))
    if (const Strings parts = split(line, ' '); parts.size() == 3 && parts[0] == array)
      states[std::strtoul(parts[1].c_str(), nullptr, 10)] = parts[2];
  return states;
}

bool isOver(const std::string& state) {
  return contains(" BOOT_FAIL CANCELLED COMPLETED DEADLINE FAILED NODE_FAIL OUT_OF_MEMORY PREEMPTED TIMEOUT ",
                  " " + state + " ") ||
         state.empty();
}

std::string forShell(const fs::path& path) {
  return "'" + replaced(path.string(), "'", R"('\'')") + "'";
}

} // namespace

std::string SlurmArray::submit(const std::vector<CaseJob>& jobs, std::size_t tasks) const {
  const fs::path folder = study_.folder / "slurm";
  const fs::path list = folder / fmt::format("jobs-{}.json", nowMs());
  fs::create_directories(folder);
  writeFile(list, dump({{"tasks", tasks}, {"jobs", jobs}}));
  writeFile(folder / "task.sh",
            fmt::format("#!/bin/sh\nexec {} cases {} --array-task {}\n",
                        forShell(installationFolder() / "bin/paraview-mcp"), forShell(study_.folder), forShell(list)));
  Strings command{"sbatch", "--job-name=paraview-cases", fmt::format("--array=0-{}", tasks - 1)};
  std::istringstream options(options_);
  for (std::string option; options >> std::quoted(option);)
    command.push_back(option);
  append(command, {"--parsable", "--chdir=" + folder.string(), "--output=%A_%a.log", (folder / "task.sh").string()});
  return split(runSlurmCommand(command), ';').at(0);
}

std::string SlurmArray::whyNoRecord(const std::string& array, std::size_t task, const std::string& state) const {
  const std::string log = trimmed(readFileIfThere(study_.folder / "slurm" / fmt::format("{}_{}.log", array, task)));
  return trimmed(fmt::format("Slurm's task {}_{} ended before this case did{}. {}", array, task,
                             state.empty() ? "" : ", as " + state, headAndTail(log, 400)));
}

void SlurmArray::run(const std::function<std::optional<CaseJob>()>& next, const JobEnded& ended,
                     const std::function<void()>& whileWaiting) {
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
  const std::string array = submit(jobs, tasks);
  const ScopeExit cancel([&] {
    if (!open.empty())
      platform::Process({"scancel", array}, {}).wait(1min);
  });

  const auto started = std::chrono::steady_clock::now();
  std::set<std::size_t> overBefore; // A shared file system may show a record late, so a task gets one more round.
  while (!open.empty()) {
    const auto now = std::chrono::steady_clock::now();
    const auto pause = std::min<std::chrono::steady_clock::duration>(500ms + (now - started) / 20, kLongestPause);
    for (; std::chrono::steady_clock::now() < now + pause; std::this_thread::sleep_for(50ms))
      whileWaiting();
    std::map<std::size_t, std::string> states = statesOf(array);
    for (const std::size_t index : std::set(open)) {
      const std::string& state = states[index % tasks];
      if (!fs::exists(CaseRecord::fileIn(jobs[index].folder))) {
        if (!isOver(state) || overBefore.insert(index).second)
          continue;
        recordFailure(jobs[index], whyNoRecord(array, index % tasks, state));
      }
      open.erase(index);
      ended(jobs[index]);
    }
  }
}

void runArrayTask(const Study& study, const fs::path& jobList) {
  const JsonValue list = JsonValue::parse(readFile(jobList));
  const std::size_t tasks = list.at("tasks");
  std::size_t index = std::stoul(environment("SLURM_ARRAY_TASK_ID"));
  const auto next = [&]() -> std::optional<CaseJob> {
    if (index >= list["jobs"].size())
      return std::nullopt;
    return list["jobs"][std::exchange(index, index + tasks)].get<CaseJob>();
  };
  Workers(study, 1).run(
      next, [](const CaseJob&) {}, [] {});
}

} // namespace pvmcp
