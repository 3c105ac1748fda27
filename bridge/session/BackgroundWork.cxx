#include "bridge/session/BackgroundWork.h"

namespace pvmcp {

BackgroundWork::BackgroundWork(const ContinueInBackground& wanted, std::function<void()> changed) {
  Progress progress;
  progress.report = [this, changed](const std::string& task, double fraction) {
    {
      const std::lock_guard lock(mutex_);
      task_ = task;
      fraction_ = fraction;
    }
    changed();
  };
  progress.mustStop = [this] { return !outcome().stoppedBy.empty(); };
  std::packaged_task<std::any(const Progress&)> work(wanted.work);
  value_ = work.get_future();
  thread_ = std::thread([work = std::move(work), progress, changed = std::move(changed)]() mutable {
    work(progress);
    changed();
  });
}

BackgroundWork::~BackgroundWork() {
  requestStop("the end of ParaView");
  thread_.join();
}

void BackgroundWork::requestStop(const std::string& who) {
  const std::lock_guard lock(mutex_);
  stoppedBy_ = who;
}

bool BackgroundWork::hasEnded() const {
  return outcome().value.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

BackgroundOutcome BackgroundWork::outcome() const {
  const std::lock_guard lock(mutex_);
  return {value_, stoppedBy_};
}

RunningCommand BackgroundWork::describe(const Request& request) const {
  const std::lock_guard lock(mutex_);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - started_;
  return {request.type,    request.caller.name,
          request.id,      0,
          elapsed.count(), task_,
          fraction_,       stoppedBy_.empty() ? "" : "stopping"};
}

} // namespace pvmcp
