#include "bridge/guidance/Briefing.h"

namespace pvmcp {
namespace {

constexpr std::size_t kMostEvents = 200;
constexpr std::size_t kMostNotices = 8;
constexpr std::size_t kMostCallers = 256;
constexpr std::size_t kOutcomesRemembered = 12;
constexpr int kCircle = 3;

} // namespace

Briefing::Memory& Briefing::memoryOf(const Caller& caller) {
  if (memories_.size() >= kMostCallers && memories_.count(caller.id) == 0)
    memories_.erase(std::min_element(memories_.begin(), memories_.end(),
                                     [](const auto& a, const auto& b) { return a.second.lastUse < b.second.lastUse; }));
  Memory& memory = memories_[caller.id];
  memory.lastUse = ++uses_;
  return memory;
}

void Briefing::add(const std::string& callerId, const std::string& text, bool isForNewcomers) {
  events_.push_back({++lastEvent_, callerId, text, isForNewcomers});
  if (events_.size() > kMostEvents)
    events_.erase(
        std::find_if(events_.begin(), events_.end() - 1, [](const Event& event) { return !event.isForNewcomers; }));
}

void Briefing::announce(const std::string& text) {
  add("", text, true);
}

void Briefing::post(StepId step, const std::string& text) {
  undelivered_.emplace(step, text);
  for (auto& [caller, memory] : memories_)
    memory.notes.emplace_back(step, text);
}

void Briefing::offer(const std::string& text) {
  const auto isOffer = [this](const Event& event) { return event.number == offer_; };
  eraseIf(events_, isOffer);
  if (!text.empty())
    announce(text);
  offer_ = text.empty() ? 0 : lastEvent_;
}

void Briefing::observe(const Step& step, const Caller& caller, const std::vector<StepId>& line,
                       const JsonValue& selections) {
  if (step.edit().trial) {
    memoryOf(caller).warning.clear();
    return;
  }
  if (offer_ != 0 && step.hasChangedScene())
    offer("");
  if (step.move().isFromEarlierRun)
    announce(
        "The scene is that of an earlier recording. Its Python variables are gone; FindSource(name) gives a source.");
  const Strings changes = textsOf(step.effects.changes);
  const std::string number = fmt::format("step {}", step.id);
  if (!changes.empty() || (step.kind() == StepKind::Move && !step.failed())) {
    const std::string who = caller.isAnalyst ? "The analyst" : "Client " + caller.name;
    Strings parts;
    if (step.kind() == StepKind::Move)
      parts.push_back(step.title);
    if (!changes.empty())
      parts.push_back(listed(changes, 6));
    if (const Strings dropped = step.move().droppedVariables.value_or(Strings()); !dropped.empty())
      parts.push_back("variables dropped: " + listed(dropped, 12));
    if (!selections.empty())
      parts.push_back("selected now: " + shortened(dump(selections), 1500));
    add(caller.id, who + " (" + number + "): " + join(parts, "; "), false);
  }
  if (step.kind() == StepKind::Query)
    return;

  Memory& memory = memoryOf(caller);
  memory.warning.clear();
  // Successful restores, undos and steps that write files do not count as going in circles.
  if (step.failed() || (step.kind() == StepKind::Edit && !changes.empty() && step.effects.files.empty())) {
    std::deque<Hash>& recent = memory.recentOutcomes;
    const auto timesOf = [&](Hash outcome) { return std::count(recent.begin(), recent.end(), outcome); };
    const Hash outcome = step.failed() ? hashOf(step.error) : step.after;
    // A parameter sweep also returns to an earlier scene. It gets no warning, since it reached a new scene in between.
    const bool isSweep =
        !step.failed() && std::any_of(recent.rbegin(), std::find(recent.rbegin(), recent.rend(), outcome),
                                      [&](Hash between) { return timesOf(between) == 1; });
    recent.push_back(outcome);
    if (recent.size() > kOutcomesRemembered)
      recent.pop_front();
    if (timesOf(outcome) >= kCircle && !isSweep)
      memory.warning = fmt::format(
          "You are going in circles: {}{} times. {}Look at the pipeline or search the docs before trying again.",
          step.failed() ? "this error has come " : "the scene has been in this state ", timesOf(outcome),
          lastGoodStep(line));
  }
  if (step.kind() == StepKind::Edit && !step.failed() && !step.warned && memory.warning.empty()) {
    goodSteps_.push_back({step.id, "The last good step is " + number + " (" + step.heading() + "). "});
    if (goodSteps_.size() > kMostEvents)
      goodSteps_.pop_front();
  }
}

std::string Briefing::lastGoodStep(const std::vector<StepId>& line) const {
  const auto good = std::find_if(goodSteps_.rbegin(), goodSteps_.rend(), [&](const auto& step) {
    return std::binary_search(line.begin(), line.end(), step.first);
  });
  return good == goodSteps_.rend() ? "" : good->second;
}

Strings Briefing::notices(const Caller& caller) {
  Memory& memory = memoryOf(caller);
  const bool isNewcomer = memory.lastEventSeen == 0;
  Strings found;
  for (auto event = events_.rbegin(); event != events_.rend() && event->number >= memory.lastEventSeen; ++event)
    if (event->isForNewcomers || (!isNewcomer && event->callerId != caller.id))
      found.push_back(event->text);
  memory.lastEventSeen = lastEvent_ + 1;
  if (found.size() > kMostNotices) {
    found[kMostNotices - 1] = "Earlier steps by others are in the history.";
    found.resize(kMostNotices);
  }
  std::set<Note> notes(memory.notes.begin(), memory.notes.end());
  memory.notes.clear();
  for (const Note& note : std::exchange(undelivered_, {})) {
    notes.insert(note);
    delivered(note.first, caller);
  }
  for (auto note = notes.rbegin(); note != notes.rend(); ++note) // They come first, and are never cut.
    found.push_back(note->second);
  return {found.rbegin(), found.rend()};
}

std::string Briefing::circleWarning(const Caller& caller) {
  return memoryOf(caller).warning;
}

} // namespace pvmcp
