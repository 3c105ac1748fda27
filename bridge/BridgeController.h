#pragma once

#include "bridge/commands/Dispatcher.h"
#include "bridge/session/CommandQueue.h"
#include "bridge/socket/SocketServer.h"
#include "bridge/wire/Instances.h"

namespace pvmcp {

/// One ParaView's bridge, put together: settings, history, queue and socket. Trouble with any of them is
/// reported in `problem`, and leaves the rest working. Main thread only.
class BridgeController {
public:
  struct Hooks {
    std::function<void()> wake;                 ///< On any thread: have the queue run when idle.
    std::function<void()> statusChanged;        ///< On any thread.
    std::function<void(StepId)> historyChanged; ///< As History's.
    bool headless = false;
    /// What the analyst is in the middle of ("typing"), or "".
    std::function<std::string()> unfinishedEdit = [] { return std::string(); };
  };

  BridgeController(Engine& engine, Activity& activity, Hooks hooks);
  ~BridgeController();

  /// Listens if the settings, or `paraview-mcp launch`, ask for it.
  void startIfWanted();
  void start();
  void stop();

  /// Null while stopped.
  const SocketServer* socket() const { return socket_.get(); }
  const std::string& token() const { return token_; }
  /// Why it does not listen, after a `start`.
  const std::string& listenError() const { return listenError_; }
  const std::string& problem() const { return problem_; }

  const Settings& settings() const { return settings_; }
  /// Host, port and token count from the next `start`.
  void changeSettings(const Settings& settings);

  /// The last scene of an earlier ParaView, until it is taken up or turned down, or work has moved on.
  struct Offer {
    StepId step = StepId::None;
    bool isAfterCrash = false;
  };
  Offer offer() const { return dispatcher_->timeline().hasChangedScene() ? Offer() : offer_; }
  void dismissOffer();
  /// Records what the analyst has changed by hand, and gives steps their pictures. For idle moments.
  void recordIdleChanges();
  /// Sees to it that the history is on disk, and keeps to the retention settings. Cheap, for idle moments.
  /// Gives whether it has more to do.
  bool maintain();
  /// Marks where a result was measured, until the next command or edit, or for null no more. It is no step.
  void showInView(const NamedResult* result);
  Hash sketchInView() const { return marking_ ? markedSketch_ : Hash::None; }
  /// Records what `recordIdleChanges` does, and where the cameras are. For when ParaView quits.
  void recordLastScene();

  Proposal proposalOf(const Request& request) { return dispatcher_->proposalOf(request); }
  CommandQueue& queue() { return queue_; }
  Activity& activity() { return activity_; }
  History& history() { return *history_; }
  Timeline& timeline() { return dispatcher_->timeline(); }
  Inspector& inspector() { return engine_; }
  ResultKeeper& results() { return dispatcher_->results(); }

private:
  void openHistory();
  Offer findOffer(StepId lastBeforeCrash);
  void report(const std::string& problem);
  void listen(std::optional<int> port, const std::string& chosenToken);
  void addThumbnail();
  void rescueHistory();
  JsonValue handle(const Request& request);

  Engine& engine_;
  Activity& activity_;
  Hooks hooks_;
  Settings settings_;
  std::string problem_;
  std::string listenError_;
  std::string token_;
  Offer offer_;
  std::shared_ptr<void> marking_;
  ScenePtr markedScene_;
  Hash markedSketch_ = Hash::None;
  StepId lastPictured_ = StepId::None;
  std::int64_t nextRetentionMs_ = 0;
  StepId maintainedUpTo_ = StepId::None;
  Instance instance_;
  std::unique_ptr<History> history_;
  std::unique_ptr<Dispatcher> dispatcher_;
  CommandQueue queue_;
  RetryGuard retries_; ///< Outlives the socket, since clients send again after a stop and a start.
  std::unique_ptr<SocketServer> socket_;
  std::optional<InstanceFile> instanceFile_;
};

} // namespace pvmcp
