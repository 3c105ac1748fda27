#include "bridge/session/Activity.h"

#include "common/platform/Platform.h"

namespace pvmcp {
namespace {

constexpr std::chrono::milliseconds kTick{100};
constexpr std::chrono::seconds kSlowToStop{1};
constexpr std::chrono::seconds kLongestWaitForAStop{2};
constexpr const char* kInsideACall =
    "it is inside a filter or a call that cannot be aborted, and stops when that returns";
constexpr double kLongestTimeoutSeconds = 1e8;

} // namespace

Activity::Activity() : wake_(platform::threadWaker()), watchdog_([this] { watch(); }) {}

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
  std::unique_lock lock(mutex_);
  running_.reset();
  interruptible_ = false;
  answerStops(lock, false, "it ran to its end");
}

void Activity::answerStops(std::unique_lock<std::mutex>& lock, bool hasStopped, const std::string& why) {
  const std::vector<StopAnswer> answers = std::exchange(stopAnswers_, {});
  lock.unlock();
  for (const StopAnswer& answer : answers)
    answer(hasStopped, why);
  lock.lock();
}

void Activity::setStep(StepId step) {
  const std::lock_guard lock(mutex_);
  if (running_)
    running_->step = step;
}

void Activity::beginInterruptible(double timeoutSeconds) {
  const std::lock_guard lock(mutex_);
  if (!running_)
    return;
  interruptible_ = true;
  // A command may run several steps, each with a time limit of its own.
  running_->deadline.reset();
  if (running_->stop == Stop::TimedOut)
    running_->stop = running_->isCancelled ? Stop::Cancelled : Stop::No;
  const std::chrono::duration<double> timeout(std::min(timeoutSeconds, kLongestTimeoutSeconds));
  if (timeoutSeconds > 0)
    running_->deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(timeout);
  if (isWaitingForWork_)
    changed_.notify_one();
}

void Activity::endInterruptible(bool wasStopped) {
  std::unique_lock lock(mutex_);
  interruptible_ = false;
  if (wasStopped)
    answerStops(lock, true, "");
}

void Activity::setProgress(const std::string& task, double fraction) {
  const std::lock_guard lock(mutex_);
  if (running_) {
    running_->task = task;
    running_->fraction = fraction;
  }
}

std::string Activity::stoppedBy() const {
  const std::lock_guard lock(mutex_);
  return running_ ? running_->stoppedBy : "";
}

void Activity::requestStop(const std::string& who, StopAnswer answer, StepId step, const JsonValue& requestId,
                           const std::string& callerId) {
  std::unique_lock lock(mutex_);
  if (!running_ || (step != StepId::None && step != running_->step) ||
      (!requestId.is_null() && (requestId != running_->requestId || callerId != running_->caller.id))) {
    lock.unlock();
    return answer ? answer(false, "") : void();
  }
  running_->isCancelled = true;
  running_->stoppedBy = who;
  if (running_->stop == Stop::No) {
    running_->stop = Stop::Cancelled;
    running_->stopAsked = Clock::now();
  }
  if (answer)
    stopAnswers_.push_back(std::move(answer));
  changed_.notify_one();
}

Activity::Stop Activity::stop() const {
  const std::lock_guard lock(mutex_);
  return running_ && interruptible_ ? running_->stop : Stop::No;
}

void Activity::requireConsent(const Request& request) {
  const std::lock_guard lock(mutex_);
  if (running_)
    running_->needsConsent = request;
}

std::optional<bool> Activity::mayHaveEffect(const std::string& effect) {
  const std::lock_guard lock(mutex_);
  if (!running_ || !running_->needsConsent)
    return true;
  if (running_->decision || running_->stop != Stop::No)
    return running_->decision && running_->decision->isApproved;
  if (running_->awaitedEffect.empty()) {
    running_->awaitedEffect = effect;
    running_->consentAsked = Clock::now();
  }
  return std::nullopt;
}

std::optional<std::pair<Request, std::string>> Activity::awaitedConsent() const {
  const std::lock_guard lock(mutex_);
  if (!running_ || !running_->needsConsent || running_->awaitedEffect.empty())
    return std::nullopt;
  return std::pair(*running_->needsConsent, running_->awaitedEffect);
}

void Activity::decide(const Decision& decision) {
  {
    const std::lock_guard lock(mutex_);
    if (!running_ || std::exchange(running_->awaitedEffect, {}).empty())
      return;
    running_->decision = decision;
    if (running_->deadline) // Time spent waiting for consent does not count toward the step's time limit.
      *running_->deadline += Clock::now() - running_->consentAsked;
  }
  if (!decision.isApproved)
    requestStop();
}

std::optional<Decision> Activity::decision() const {
  const std::lock_guard lock(mutex_);
  return running_ ? running_->decision : std::nullopt;
}

std::optional<RunningCommand> Activity::describe() const {
  const std::lock_guard lock(mutex_);
  if (!running_)
    return std::nullopt;
  const auto now = Clock::now();
  RunningCommand description{running_->command,
                             running_->caller.name,
                             running_->requestId,
                             numberOf(running_->step),
                             std::chrono::duration<double>(now - running_->started).count(),
                             running_->task};
  if (!running_->task.empty())
    description.progress = running_->fraction;
  if (running_->stop != Stop::No && interruptible_)
    description.stopping = now - running_->stopAsked < kSlowToStop ? "stopping" : kInsideACall;
  description.awaits = running_->awaitedEffect;
  return description;
}

void Activity::watch() {
  std::unique_lock lock(mutex_);
  while (!ending_) {
    isWaitingForWork_ = true;
    changed_.wait(lock, [this] { return interruptible_ || !stopAnswers_.empty() || ending_; });
    isWaitingForWork_ = false;
    changed_.wait_for(lock, kTick, [this] { return ending_; });
    if (!running_)
      continue;
    const auto now = Clock::now();
    if (running_->stop == Stop::No && running_->awaitedEffect.empty() && running_->deadline &&
        now >= *running_->deadline) {
      running_->stop = Stop::TimedOut;
      running_->stopAsked = now;
    }
    if (running_->stop != Stop::No && interruptible_)
      wake_();
    if (!stopAnswers_.empty() && now - running_->stopAsked >= kLongestWaitForAStop)
      answerStops(lock, false, interruptible_ ? kInsideACall : "it cannot be stopped, and runs to its end");
  }
}

} // namespace pvmcp
