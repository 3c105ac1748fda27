#include "bridge/Activity.h"

#include "common/Platform.h"

namespace pvmcp {
namespace {

constexpr std::chrono::milliseconds kTick{100};
constexpr std::chrono::seconds kSlowToStop{1};
constexpr double kLongestTimeoutSeconds = 1e8;

} // namespace

Activity::Activity() : nudge_(platform::threadWaker()), watchdog_([this] { watch(); }) {}

Activity::~Activity() {
  {
    const std::lock_guard lock(mutex_);
    ending_ = true;
  }
  changed_.notify_one();
  watchdog_.join();
}

void Activity::beginCommand(const Request& request) {
  const std::lock_guard lock(mutex_);
  running_ = Running();
  running_->command = request.type;
  running_->caller = request.caller;
  running_->requestId = request.id;
}

void Activity::endCommand() {
  const std::lock_guard lock(mutex_);
  running_.reset();
  interruptible_ = false;
}

void Activity::setStep(std::int64_t step) {
  const std::lock_guard lock(mutex_);
  if (running_)
    running_->step = step;
}

void Activity::beginInterruptible(double timeoutSeconds) {
  const std::lock_guard lock(mutex_);
  if (!running_)
    return;
  interruptible_ = true;
  const std::chrono::duration<double> timeout(std::min(timeoutSeconds, kLongestTimeoutSeconds));
  if (timeoutSeconds > 0)
    running_->deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(timeout);
  if (dozing_)
    changed_.notify_one();
}

void Activity::endInterruptible() {
  const std::lock_guard lock(mutex_);
  interruptible_ = false;
}

void Activity::setProgress(const std::string& task, double fraction) {
  const std::lock_guard lock(mutex_);
  if (running_) {
    running_->task = task;
    running_->fraction = fraction;
  }
}

bool Activity::requestStop(std::int64_t step, const Json& requestId, const std::string& callerId) {
  const std::lock_guard lock(mutex_);
  if (!running_ || (step != 0 && step != running_->step) ||
      (!requestId.is_null() && (requestId != running_->requestId || callerId != running_->caller.id)))
    return false;
  if (running_->stop == Stop::No) {
    running_->stop = Stop::Cancelled;
    running_->stopAsked = Clock::now();
  }
  return true;
}

Activity::Stop Activity::stop() const {
  const std::lock_guard lock(mutex_);
  return running_ && interruptible_ ? running_->stop : Stop::No;
}

Json Activity::describe() const {
  const std::lock_guard lock(mutex_);
  if (!running_)
    return nullptr;
  const auto now = Clock::now();
  Json description{{"command", running_->command},
                   {"client", running_->caller.name},
                   {"request_id", running_->requestId},
                   {"entry_id", running_->step},
                   {"elapsed_s", std::chrono::duration<double>(now - running_->started).count()}};
  if (!running_->task.empty())
    description.update({{"task", running_->task}, {"progress", running_->fraction}});
  if (running_->stop != Stop::No)
    description["stopping"] =
        now - running_->stopAsked < kSlowToStop
            ? "stopping"
            : "it is inside a filter or a call that cannot be aborted, and stops when that returns";
  return description;
}

void Activity::watch() {
  std::unique_lock lock(mutex_);
  while (!ending_) {
    dozing_ = true;
    changed_.wait(lock, [this] { return interruptible_ || ending_; });
    dozing_ = false;
    changed_.wait_for(lock, kTick, [this] { return ending_; });
    if (!running_ || !interruptible_)
      continue;
    const auto now = Clock::now();
    if (running_->stop == Stop::No && running_->deadline && now >= *running_->deadline) {
      running_->stop = Stop::TimedOut;
      running_->stopAsked = now;
    }
    if (running_->stop != Stop::No || now - running_->started >= kTick)
      nudge_(running_->stop != Stop::No);
  }
}

} // namespace pvmcp
