#pragma once

#include "bridge/commands/Command.h"
#include "bridge/guidance/Briefing.h"
#include "bridge/guidance/DocumentationSearch.h"
#include "bridge/session/Restorer.h"
#include "bridge/session/Reverter.h"
#include "bridge/session/StepRunner.h"
#include "history/Recipes.h"

namespace pvmcp {

/// Checks who sent a request, runs its command, and turns any failure into an error frame. Main thread only.
class Dispatcher {
public:
  /// `historyFailed` hears each failure of the history.
  Dispatcher(Engine& engine, History& history, const Settings& settings, Activity& activity,
             const std::function<void(const std::string&)>& historyFailed);
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;

  /// A request that is answered in the middle of another command is not recorded, and takes none of its notices.
  enum class Turn { Own, Borrowed };
  JsonValue handle(const Request& request, Turn turn = Turn::Own);
  bool needsApproval(const Request& request);
  /// For a request that is not valid, it says so.
  Proposal proposalOf(const Request& request);
  /// Whether it is an agent's, and may change the scene.
  static bool mayDisturbAnalyst(const Request& request);
  /// The commands that clients may send.
  static Strings capabilities();
  /// Tells every agent, once.
  void announce(const std::string& text) { briefing_.announce(text); }
  /// The same, but only until a step changes the scene or it is withdrawn.
  void offer(const std::string& text) { briefing_.offer(text); }
  Timeline& timeline() { return timeline_; }
  ResultKeeper& results() { return results_; }

private:
  void authorise(const Request& request, Effect effect) const;
  JsonValue run(const Command& command, const Request& request);
  void recordAsDeclined(const Request& request, const std::string& refusal);

  Engine& engine_;
  const Settings& settings_;
  History& history_;
  Activity& activity_;
  std::function<void(const std::string&)> historyFailed_;
  Timeline timeline_;
  Notices notices_;
  Briefing briefing_;
  FindingReporter findings_;
  ResultKeeper results_;
  StepRunner steps_;
  Restorer restorer_;
  Reverter reverter_;
  RecipeBook recipes_;
  DocumentationSearch documentation_;
  Collaborators collaborators_;
};

} // namespace pvmcp
