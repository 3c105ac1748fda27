#include "bridge/session/CommandQueue.h"

#include "bridge/wire/Parameters.h"
#include "common/ScopeExit.h"

namespace pvmcp {
namespace {

constexpr std::chrono::seconds kLongestWaitForTheAnalyst{20}; // Well within the minute that MCP hosts wait.

} // namespace

void CommandQueue::submit(Request request, Respond respond) {
  std::unique_lock lock(mutex_);
  std::size_t bytes = request.bytes;
  for (const Job& job : jobs_)
    bytes += job.request.bytes;
  if (!request.caller.isAnalyst && (jobs_.size() >= limits::kQueuedCommands || bytes > limits::kQueuedBytes)) {
    lock.unlock();
    return respond(errorReply("CLIENT_BUSY", "ParaView's queue of commands is full; try again later"));
  }
  jobs_.push_back({++lastTicket_, std::move(request), std::move(respond)});
  lock.unlock();
  hooks_.wake();
}

std::optional<CommandQueue::Job> CommandQueue::takeRunnable() {
  const std::lock_guard lock(mutex_);
  std::set<std::string> heldCallers;
  for (auto job = jobs_.begin(); job != jobs_.end(); ++job) {
    if (job->isInBackground())
      continue;
    if (job->background)
      job->request.background = job->background->outcome();
    job->awaitsApproval = !job->request.decision && !job->background && hooks_.needsApproval(job->request);
    if (job->awaitsApproval || heldCallers.count(job->request.caller.id) != 0 || waitsForAnalyst(*job)) {
      heldCallers.insert(job->request.caller.id);
    } else {
      runningTicket_ = job->ticket;
      Job runnable = std::move(*job);
      jobs_.erase(job);
      // This is done under the lock, so that a cancel finds the request either queued or running.
      activity_.beginCommand(runnable.request);
      return runnable;
    }
  }
  return std::nullopt;
}

bool CommandQueue::waitsForAnalyst(Job& job) const {
  const std::string work = hooks_.unfinishedEdit(job.request);
  if (job.unfinishedEdit.empty())
    job.heldSince = Clock::now();
  const auto waited = Clock::now() - job.heldSince;
  if (!work.empty() && waited < kLongestWaitForTheAnalyst) {
    job.unfinishedEdit = work;
    return true;
  }
  if (!job.unfinishedEdit.empty())
    job.request.wait =
        fmt::format("This waited {} while the analyst was {}{}.",
                    formatDuration(std::chrono::duration<double, std::milli>(waited).count()), job.unfinishedEdit,
                    work.empty() ? "" : ", and then ran though they had not finished");
  return false;
}

bool CommandQueue::isWaitingForAnalyst() const {
  const std::lock_guard lock(mutex_);
  return anyOf(jobs_, [](const Job& job) { return !job.unfinishedEdit.empty(); });
}

bool CommandQueue::runNext() {
  if (isRunning_)
    return false;
  std::optional<Job> job = takeRunnable();
  if (!job)
    return false;
  JsonValue reply;
  try {
    isRunning_ = true;
    const ScopeExit done([this] {
      isRunning_ = false;
      activity_.endCommand();
    });
    reply = hooks_.run(job->request);
  } catch (const ContinueInBackground& wanted) {
    job->background = std::make_shared<BackgroundWork>(wanted, hooks_.wake);
    job->unfinishedEdit.clear();
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(*job));
    return true;
  }
  job->respond(std::move(reply));
  return true;
}

JsonValue CommandQueue::runNow(const Request& request) {
  if (isRunning_)
    return errorReply("CLIENT_BUSY", request.type + " cannot be called from inside another command");
  activity_.beginCommand(request);
  isRunning_ = true;
  const ScopeExit done([this] {
    isRunning_ = false;
    activity_.endCommand();
    hooks_.wake();
  });
  try {
    return hooks_.run(request);
  } catch (const ContinueInBackground& wanted) {
    Request again = request;
    const BackgroundWork work(wanted, [] {});
    work.outcome().value.wait();
    again.background = work.outcome();
    return hooks_.run(again);
  }
}

std::vector<CommandQueue::Job> CommandQueue::take(const std::function<bool(const Job&)>& isMeant) {
  const std::lock_guard lock(mutex_);
  const auto first = std::stable_partition(jobs_.begin(), jobs_.end(), std::not_fn(isMeant));
  std::vector<Job> taken(std::make_move_iterator(first), std::make_move_iterator(jobs_.end()));
  jobs_.erase(first, jobs_.end());
  return taken;
}

void CommandQueue::answerAhead(const std::string& type, const std::function<JsonValue(const Request&)>& answer) {
  for (const Job& job : take([&](const Job& one) { return one.request.type == type; }))
    job.respond(answer(job.request));
}

bool CommandQueue::refuse(const std::function<bool(const Job&)>& isMeant, const std::string& code,
                          const std::string& message) {
  const std::vector<Job> refused = take(isMeant);
  for (const Job& job : refused)
    job.respond(errorReply(code, message));
  hooks_.wake();
  return !refused.empty();
}

bool CommandQueue::stopBackgroundWork(const std::string& who, const std::function<bool(const Job&)>& isMeant) {
  const std::lock_guard lock(mutex_);
  const auto job = findIf(jobs_, [&](const Job& one) { return one.background && isMeant(one); });
  if (job != jobs_.end())
    job->background->requestStop(who);
  return job != jobs_.end();
}

bool CommandQueue::stopBackgroundWork(const std::string& who) {
  return stopBackgroundWork(who, [](const Job&) { return true; });
}

std::optional<RunningCommand> CommandQueue::inBackground() const {
  const std::lock_guard lock(mutex_);
  const auto job = findIf(jobs_, &Job::isInBackground);
  return job == jobs_.end() ? std::nullopt : std::optional(job->background->describe(job->request));
}

void CommandQueue::cancel(const Caller& caller, const JsonValue& params, const Respond& respond) {
  StepId step = StepId::None;
  Parameters parameters;
  parameters.add("entry_id", step);
  parameters.read(params);
  const JsonValue& id = member(params, "request_id");
  const auto isMeant = [&](const Job& job) {
    return !id.is_null() && job.request.id == id && job.request.caller.id == caller.id;
  };
  const auto answer = [respond](bool hasStopped, const std::string& why) {
    JsonValue result{{"ok", true}, {"cancelled", hasStopped}};
    setIfAny(result, "reason", why);
    respond(successReply(std::move(result)));
  };
  const std::string who = caller.isAnalyst ? "the analyst" : "the client " + caller.name;
  const bool meansAny = id.is_null() && step == StepId::None && !activity_.describe();
  if (stopBackgroundWork(who, [&](const Job& job) { return meansAny || isMeant(job); }) ||
      refuse(isMeant, "CANCELLED", "the command was cancelled before it ran"))
    answer(true, "");
  else
    activity_.requestStop(who, answer, step, id, caller.id);
}

QueueStatus CommandQueue::status() const {
  const std::optional<RunningCommand> background = inBackground();
  const std::lock_guard lock(mutex_);
  QueueStatus status{activity_.describe(), static_cast<std::size_t>(std::count_if(jobs_.begin(), jobs_.end(),
                                                                                  std::not_fn(&Job::isInBackground)))};
  const auto held = findIf(jobs_, [](const Job& job) { return !job.unfinishedEdit.empty(); });
  if ((status.running && !status.running->awaits.empty()) || anyOf(jobs_, &Job::awaitsApproval))
    status.waitingFor = "the analyst to approve a step";
  else if (held != jobs_.end())
    status.waitingFor = "the analyst, who is " + held->unfinishedEdit;
  else if (status.queued > 0 && !status.running)
    status.waitingFor = busyReason_.empty() ? "ParaView to finish what it is doing" : busyReason_;
  if (!status.running && status.queued == 0)
    status.running = background;
  return status;
}

void CommandQueue::setBusyReason(const std::string& reason) {
  const std::lock_guard lock(mutex_);
  busyReason_ = reason;
}

std::optional<CommandQueue::Approval> CommandQueue::nextApproval() const {
  const std::lock_guard lock(mutex_);
  if (const auto consent = activity_.awaitedConsent())
    return Approval{runningTicket_, consent->first, consent->second};
  for (const Job& job : jobs_)
    if (job.awaitsApproval)
      return Approval{job.ticket, job.request};
  return std::nullopt;
}

void CommandQueue::decide(std::uint64_t ticket, const Decision& decision) {
  std::unique_lock lock(mutex_);
  const bool isRunning = ticket == runningTicket_;
  for (Job& job : jobs_)
    if (job.ticket == ticket && std::exchange(job.awaitsApproval, false))
      job.request.decision = decision;
  lock.unlock();
  if (isRunning)
    activity_.decide(decision);
  hooks_.wake();
}

void CommandQueue::abandon(const std::string& reason) {
  refuse([](const Job&) { return true; }, "CANCELLED", reason);
}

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
