#pragma once

#include "cases/Study.h"
#include "common/platform/Display.h"

#include <list>

namespace pvmcp {

struct StudyOptions {
  int jobs = 0;                     ///< 0 for as many as there are cores.
  std::optional<std::string> slurm; ///< The options for sbatch.
  std::string pvpython;             ///< "" for the one that we were built for.
};

/// Throws std::runtime_error if it is not there.
fs::path pvpythonFor(const StudyOptions& options);

/// Hears of each job once its record is written. It may throw to end the work.
using JobEnded = std::function<void(const CaseJob&)>;

/// The pvpythons on this machine. They start when there is work for them, and end with this object.
class Workers {
public:
  Workers(const Study& study, StudyOptions options);
  ~Workers();

  /// Leaves a record for each job that `next` gives. `whileWaiting` is called often, and may throw to end the work.
  void run(const std::function<std::optional<CaseJob>()>& next, const JobEnded& ended,
           const std::function<void()>& whileWaiting);
  /// Has `paraview_post.study.sheets` do this. Throws std::runtime_error if it fails.
  void draw(const JsonValue& request, const std::function<void()>& whileWaiting);

private:
  class Worker;
  Worker& idleWorker();

  const Study& study_;
  StudyOptions options_;
  std::size_t count_;
  std::optional<platform::VirtualDisplay> display_;
  std::list<Worker> workers_;
};

} // namespace pvmcp
