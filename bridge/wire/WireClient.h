#pragma once

#include "bridge/wire/Instances.h"
#include "bridge/wire/Protocol.h"

#include <memory>

namespace pvmcp {

/// The connection could not be made, or broke.
class ConnectionLost : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// The client's end of a connection, for one thread at a time.
class WireClient {
public:
  /// Connects and says hello. `session` identifies the client across connections.
  /// Throws ConnectionLost, or WireError if the hello is refused.
  WireClient(const Instance& instance, const std::string& name, const std::string& session);
  ~WireClient();

  const JsonValue& hello() const { return hello_; }
  void send(const std::string& id, const std::string& type, const JsonValue& params);
  /// The reply with this id, or nothing if `patience` runs out. Replies to other requests are kept.
  std::optional<JsonValue> receive(const std::string& id, std::chrono::milliseconds patience);
  /// The result of a command. Throws WireError if it fails.
  JsonValue call(const std::string& type, const JsonValue& params = JsonValue::object(), bool mayTakeLong = false);

private:
  struct Socket;

  void write(const JsonValue& message);

  std::unique_ptr<Socket> socket_;
  FrameDecoder decoder_;
  std::map<std::string, JsonValue> replies_;
  JsonValue hello_;
};

} // namespace pvmcp
