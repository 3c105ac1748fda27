#pragma once

#include "cases/Study.h"
#include "common/platform/Display.h"

#include <list>

namespace pvmcp {

/// Hears of each job once its record is written. It may throw to end the work.
using JobEnded = std::function<void(const CaseJob&)>;

/// Something that runs jobs, and leaves a record for each.
class JobRunner {
public:
  virtual ~JobRunner() = default;
  /// `next` gives jobs until it gives nothing. `whileWaiting` is called often, and may throw to end the work.
  virtual void run(const std::function<std::optional<CaseJob>()>& next, const JobEnded& ended,
                   const std::function<void()>& whileWaiting) = 0;
};

/// Headless ParaViews on this machine. They start when there is work for them, and end with this object.
class Workers : public JobRunner {
public:
  /// 0 for as many as there are cores.
  Workers(const Study& study, int count);
  ~Workers() override;

  void run(const std::function<std::optional<CaseJob>()>& next, const JobEnded& ended,
           const std::function<void()>& whileWaiting) override;
  /// Throws std::runtime_error if the code fails.
  void runCode(const std::string& code, const std::function<void()>& whileWaiting);

private:
  class Worker;
  Worker& idleWorker();

  const Study& study_;
  std::size_t count_;
  std::optional<platform::VirtualDisplay> display_;
  std::list<Worker> workers_;
};

} // namespace pvmcp
