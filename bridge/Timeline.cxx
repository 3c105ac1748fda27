#include "bridge/Timeline.h"

#include <algorithm>

namespace pvmcp {
namespace {

// Blanking out a shorter one would spoil code that holds the same letters by chance.
constexpr std::size_t kShortestSecret = 8;

} // namespace

Timeline::Timeline(History& history, Engine& engine, const Settings& settings)
    : history_(history), engine_(engine), settings_(settings) {
  startRecording();
}

void Timeline::startRecording() {
  storeUnsaved();
  recording_ = history_.beginRecording(engine_.version());
  line_.clear();
  undoable_.clear();
  redoable_.clear();
  state_ = isFollowingScene() ? snapshot().state : nullptr; // Work by hand counts from here.
  history_.announce(0);
}

void Timeline::keepSecret(const std::string& secret) {
  if (secret.size() >= kShortestSecret && std::count(secrets_.begin(), secrets_.end(), secret) == 0)
    secrets_.push_back(secret);
}

Snapshot Timeline::snapshot() {
  const std::string strategy = settings_.strategy();
  try {
    return {strategy == "native" ? engine_.capture() : strategy == "smstate" ? engine_.captureScript() : nullptr, ""};
  } catch (const std::runtime_error& error) {
    return {nullptr, "This step has no snapshot: " + std::string(error.what())};
  }
}

Snapshot Timeline::catchUp() {
  storeUnsaved();
  Snapshot now = snapshot();
  if (!now.state || !now.state->script().empty())
    return now;
  if (!state_)
    state_ = now.state;
  if (now.state->id() == state_->id())
    return now;
  const Changes changes = describeChanges(*state_, *now.state);
  // Looking around earns no step. It is not lost either: the next step starts from it.
  if (!std::all_of(changes.begin(), changes.end(), std::mem_fn(&Change::isIncidental))) {
    Step step;
    step.command = kManualEdit;
    stamp(step, Caller::analyst());
    conclude(step, changes);
    Database::Transaction transaction(history_.database());
    history_.begin(step, state_);
    history_.finish(step, now.state);
    transaction.commit();
    line_.push_back(step.id);
    advance(step, now.state);
    publish(step, Caller::analyst());
  }
  return now;
}

void Timeline::begin(Step& step, const Caller& caller, const StatePtr& before) {
  storeUnsaved();
  stamp(step, caller);
  history_.begin(step, before);
  if (step.kind != StepKind::Move)
    line_.push_back(step.id);
}

void Timeline::finish(Step& step, const Caller& caller, const Changes& changes, const StatePtr& after) {
  conclude(step, changes);
  step.after = after ? after->id() : 0;
  advance(step, after);
  publish(step, caller);
  unsaved_.emplace_back(step, after);
  storeUnsaved();
}

void Timeline::storeUnsaved() {
  for (; !unsaved_.empty(); unsaved_.pop_front())
    history_.finish(unsaved_.front().first, unsaved_.front().second);
}

void Timeline::stamp(Step& step, const Caller& caller) {
  step.recording = recording_;
  step.parent = head();
  step.author = caller.name;
  step.startedMs = nowMs();
  stepBegan_ = std::chrono::steady_clock::now();
  redact(step);
}

void Timeline::conclude(Step& step, const Changes& changes) const {
  step.durationMs = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - stepBegan_).count();
  if (step.status == status::kRunning)
    step.status = step.error.empty() ? status::kOk : status::kError;
  if (step.title.empty() && !step.failed())
    step.title = titleFor(changes);
  setIfAny(step.details, "changes", toJson(changes));
  for (const Change& change : changes)
    if (!change.source.empty() && std::count(step.touched.begin(), step.touched.end(), change.source) == 0)
      step.touched.push_back(change.source);
  redact(step);
}

void Timeline::advance(const Step& step, const StatePtr& after) {
  if (step.kind != StepKind::Look) {
    state_ = after && after->script().empty() ? after : nullptr;
    lastChange_ = step.id;
  }
}

void Timeline::publish(const Step& step, const Caller& caller) {
  const bool mayHaveChanged = step.after != step.before || step.details.contains("files");
  if (step.kind == StepKind::Edit && step.before != 0 && mayHaveChanged) {
    undoable_.push_back({step.id, {step.parent, step.before}, {step.id, step.after}});
    redoable_.clear();
  }
  if (stepEnded)
    stepEnded(step, caller);
}

void Timeline::setLine(std::vector<Id> line) {
  line_ = std::move(line);
  history_.announce(0);
}

void Timeline::reload() {
  line_ = history_.line(history_.headOf(recording_));
  for (std::vector<Operation>* operations : {&undoable_, &redoable_}) {
    std::vector<Operation> kept;
    for (const Operation& operation : *operations) {
      // The deleted step may have been a position's head, or the only one to hold its state.
      const std::optional<Step> step = history_.find(operation.step);
      if (step)
        kept.push_back({step->id,
                        {step->parent, step->before},
                        {step->details.value("head", step->id), step->after},
                        operation.isRestoreWithFiles});
    }
    *operations = std::move(kept);
  }
  history_.announce(0);
}

void Timeline::redact(Step& step) const {
  const std::function<void(Json&, const std::string&)> redactAll = [&](Json& value, const std::string& secret) {
    if (value.is_string())
      value = replaced(value, secret, "[token]");
    else if (value.is_structured())
      for (Json& part : value)
        redactAll(part, secret);
  };
  for (const std::string& secret : secrets_) {
    for (std::string* text : {&step.title, &step.code, &step.out, &step.err, &step.error})
      *text = replaced(std::move(*text), secret, "[token]");
    redactAll(step.details, secret);
  }
}

} // namespace pvmcp
