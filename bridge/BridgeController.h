#pragma once

#include "bridge/CommandQueue.h"
#include "bridge/RequestHandler.h"
#include "bridge/SocketBridge.h"
#include "bridge/wire/Instances.h"

namespace pvmcp {

/// One ParaView's bridge, put together: settings, history, queue and socket. Trouble with any of them is
/// reported in `problem`, and leaves the rest working. Main thread only.
class BridgeController {
public:
  struct Hooks {
    std::function<void()> wake;             ///< On any thread: have the queue run when idle.
    std::function<void()> statusChanged;    ///< On any thread.
    std::function<void(Id)> historyChanged; ///< As History's.
    bool headless = false;
  };

  BridgeController(Engine& engine, Activity& activity, Hooks hooks);
  ~BridgeController();

  /// Listens if the settings, or `paraview-mcp launch`, ask for it.
  void startIfWanted();
  void start();
  void stop();

  /// Null while stopped.
  const SocketBridge* socket() const { return socket_.get(); }
  const std::string& token() const { return token_; }
  /// Why it does not listen, after a `start`.
  const std::string& listenError() const { return listenError_; }
  const std::string& problem() const { return problem_; }

  const Settings& settings() const { return settings_; }
  /// Host, port and token count from the next `start`.
  void changeSettings(const Settings& settings);

  /// The last step of a ParaView that crashed, or 0.
  Id recoverable() const { return recoverable_; }
  /// Records what the analyst has changed by hand, and gives steps their thumbnails. For idle moments.
  void tidyUp();
  /// Sees to it that the history is on disk, and keeps to the retention settings. Cheap, for idle moments.
  void maintain();

  CommandQueue& queue() { return queue_; }
  RequestHandler& handler() { return *handler_; }
  Session& session() { return *session_; }

private:
  void openHistory(Engine& engine, Activity& activity);
  void report(const std::string& problem);
  void listen(std::optional<int> port, const std::string& chosenToken);
  void addThumbnail();
  void rescueHistory();
  Json handle(const Request& request);

  Hooks hooks_;
  Settings settings_;
  std::string problem_;
  std::string listenError_;
  std::string token_;
  Id recoverable_ = 0;
  Id lastPictured_ = 0;
  std::int64_t nextRetentionMs_ = 0;
  Id maintainedUpTo_ = 0;
  Instance instance_;
  std::unique_ptr<History> history_;
  std::unique_ptr<Session> session_;
  std::unique_ptr<RequestHandler> handler_;
  CommandQueue queue_;
  RetryGuard retries_; ///< Outlives the socket, since clients send again after a stop and a start.
  std::unique_ptr<SocketBridge> socket_;
  std::optional<InstanceFile> instanceFile_;
};

} // namespace pvmcp
