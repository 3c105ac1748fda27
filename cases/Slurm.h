#pragma once

#include "cases/Workers.h"

namespace pvmcp {

/// Runs jobs as a Slurm job array. The study and its data must have the same paths on the nodes.
class SlurmArray : public JobRunner {
public:
  /// Its options for sbatch are like "--partition=short --time=30". No shell reads them. Throws std::invalid_argument
  /// if they would change the array.
  SlurmArray(const Study& study, StudyOptions options);

  void run(const std::function<std::optional<CaseJob>()>& next, const JobEnded& ended,
           const std::function<void()>& whileWaiting) override;

private:
  /// Gives the array's number and, after a semicolon, its cluster if that is another.
  std::string submit(const std::vector<CaseJob>& jobs, std::size_t tasks) const;
  std::string whyNoRecord(const std::string& array, std::size_t task, const std::string& state) const;

  const Study& study_;
  StudyOptions options_;
  Strings sbatchOptions_;
};

/// On a node: does the share of a list of jobs that belongs to SLURM_ARRAY_TASK_ID.
void runArrayTask(const Study& study, const StudyOptions& options, const fs::path& jobList);

} // namespace pvmcp
