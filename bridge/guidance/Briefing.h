#pragma once

#include "bridge/session/Request.h"
#include "common/Text.h"
#include "history/Step.h"

#include <deque>

namespace pvmcp {

/// What an agent should know beyond its own result: what others did meanwhile, and when it goes in circles.
class Briefing {
public:
  /// `selections` are those that the step has left, if it changed any.
  void observe(const Step& step, const Caller& caller, const std::vector<StepId>& line, const JsonValue& selections);
  /// Adds a notice that every caller gets once.
  void announce(const std::string& text);
  /// Like `announce`, but the notice is dropped when a step changes the scene. "" withdraws it.
  void offer(const std::string& text);

  /// Adds a note from the analyst. Every caller that is known now gets it, or else the first that comes.
  void post(StepId step, const std::string& text);
  /// Hears of a note's first delivery.
  std::function<void(StepId, const Caller&)> delivered = [](StepId, const Caller&) {};

  /// What has happened since this caller last asked.
  Strings notices(const Caller& caller);
  /// A warning if the caller's last step met the same error, or came back to the same state, a third time.
  std::string circleWarning(const Caller& caller);

private:
  struct Event {
    std::uint64_t number;
    std::string callerId;
    std::string text;
    bool isForNewcomers;
  };

  using Note = std::pair<StepId, std::string>;
  struct Memory {
    std::uint64_t lastEventSeen = 0;
    std::uint64_t lastUse = 0;
    std::deque<Hash> recentOutcomes;
    std::string warning;
    std::vector<Note> notes;
  };

  void add(const std::string& callerId, const std::string& text, bool isForNewcomers);
  Memory& memoryOf(const Caller& caller);
  std::string lastGoodStep(const std::vector<StepId>& line) const;

  std::deque<Event> events_;
  std::set<Note> undelivered_;
  std::uint64_t lastEvent_ = 0;
  std::uint64_t offer_ = 0;
  std::uint64_t uses_ = 0;
  std::map<std::string, Memory> memories_;
  std::deque<std::pair<StepId, std::string>> goodSteps_;
};

} // namespace pvmcp
