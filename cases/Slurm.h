#pragma once

#include "cases/Workers.h"

namespace pvmcp {

/// Does what Workers::run does, as a Slurm job array. The study and its data must have the same paths on the nodes.
/// Throws std::invalid_argument if the options for sbatch would change the array.
void runOnSlurm(const Study& study, const StudyOptions& options, const std::function<std::optional<CaseJob>()>& next,
                const JobEnded& ended, const std::function<void()>& whileWaiting);

/// On a node: does the share of a list of jobs that belongs to SLURM_ARRAY_TASK_ID.
void runArrayTask(const Study& study, const StudyOptions& options, const fs::path& jobList);

} // namespace pvmcp
