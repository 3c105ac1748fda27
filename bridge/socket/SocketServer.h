#pragma once

#include "bridge/session/CommandQueue.h"
#include "bridge/socket/RetryGuard.h"
#include "common/Text.h"

#include <memory>

namespace pvmcp {

/// Serves the wire protocol on a thread of its own. It answers `hello`, `ping`, `status` and `cancel`
/// itself, so those work while a step runs, and puts all else in the queue.
class SocketServer {
public:
  struct Options {
    std::string host = "127.0.0.1";
    int port = 0;
    bool anyPortIfTaken = false;
    std::string token;
    bool tokenIsChosen = false;           ///< By the analyst. Then everyone must give it, and any address may be bound.
    JsonValue hello;                      ///< The result of a good hello.
    std::function<void()> clientsChanged; ///< Called on the I/O thread.
  };

  /// Throws std::runtime_error, with the cause, if it cannot listen.
  SocketServer(CommandQueue& queue, RetryGuard& retries, Options options);
  /// Sends the replies that are ready, and closes every connection.
  ~SocketServer();

  /// Where a client on this machine reaches it.
  std::string host() const;
  int port() const;
  /// The names of the connected clients.
  Strings clients() const;

private:
  class Connection;
  struct Server;

  std::shared_ptr<Server> server_;
  std::thread thread_;
};

} // namespace pvmcp
