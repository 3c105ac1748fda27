#pragma once

#include "cases/Workers.h"

namespace pvmcp {

/// Runs jobs as a Slurm job array. The study and its data must have the same paths on the nodes.
class SlurmArray : public JobRunner {
public:
  /// `options` are for sbatch: "--partition=short --time=30". No shell reads them.
  SlurmArray(const Study& study, std::string options) : study_(study), options_(std::move(options)) {}

  void run(const std::function<std::optional<CaseJob>()>& next, const JobEnded& ended,
           const std::function<void()>& whileWaiting) override;

private:
  std::string submit(const std::vector<CaseJob>& jobs, std::size_t tasks) const;
  std::string whyNoRecord(const std::string& array, std::size_t task, const std::string& state) const;

  const Study& study_;
  std::string options_;
};

/// On a node: does the share of a list of jobs that belongs to SLURM_ARRAY_TASK_ID.
void runArrayTask(const Study& study, const fs::path& jobList);

} // namespace pvmcp
