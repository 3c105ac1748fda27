#pragma once

#include "common/Json.h"
#include "common/JsonFields.h"

#include <stdexcept>

namespace pvmcp {

constexpr int kProtocolVersion = 2;
constexpr int kDefaultPort = 9877;

/// docs/protocol.md lists these.
namespace limits {
constexpr std::size_t kFrameBytes = 25U << 20U;
constexpr std::size_t kPayloadBytes = kFrameBytes * 7 / 10; ///< Leaves room for base64.
constexpr std::size_t kHelloBytes = 64U << 10U;
constexpr std::size_t kCodeBytes = 4U << 20U;
constexpr std::size_t kClients = 64;
constexpr std::size_t kPendingPerClient = 64;
constexpr std::size_t kQueuedCommands = 256;
constexpr std::size_t kQueuedBytes = 128U << 20U;
constexpr std::size_t kUnreadBytes = 64U << 20U;
constexpr int kImageSide = 8192;
constexpr int kHelloSeconds = 10;
} // namespace limits

/// A failure that travels as an error frame.
class WireError : public std::runtime_error {
public:
  WireError(std::string errorCode, const std::string& message)
      : std::runtime_error(message), code(std::move(errorCode)) {}
  std::string code;
};

/// Replies, as yet without their `request_id`.
JsonValue successReply(JsonValue result);
JsonValue errorReply(const std::string& code, const std::string& message);
/// The result of a reply. Throws WireError if it is a failure.
JsonValue resultOf(JsonValue reply);

/// Throws std::length_error if the message is too large for a frame.
std::string encodeFrame(const JsonValue& message);

/// Cuts a stream of bytes into messages.
class FrameDecoder {
public:
  void append(std::string_view bytes);
  /// The next whole message, if there is one. A frame that is longer than `limit` is refused as soon as its
  /// length is known. Throws WireError (PROTOCOL_ERROR), after which the stream is beyond repair.
  std::optional<JsonValue> next(std::size_t limit = limits::kFrameBytes);
  std::size_t lastFrameBytes() const { return lastFrameBytes_; }

private:
  std::string buffer_;
  std::size_t consumed_ = 0;
  std::size_t lastFrameBytes_ = 0;
};

/// The command that ParaView's main thread is running.
struct RunningCommand {
  std::string command;
  std::string client;
  JsonValue requestId;
  std::int64_t step = 0; ///< 0 until it has begun one.
  double elapsedSeconds = 0;
  std::string task; ///< The filter that reports progress.
  std::optional<double> progress;
  std::string stopping; ///< Once it has been asked to stop: how that is going.
  std::string awaits;   ///< The effect for which it needs the analyst's consent.

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("command", self.command);
    visit("client", self.client, kAlways);
    visit("request_id", self.requestId, kAlways);
    visit("entry_id", self.step, kAlways);
    visit("elapsed_s", self.elapsedSeconds, kAlways);
    visit("task", self.task);
    visit("progress", self.progress);
    visit("stopping", self.stopping);
    visit("awaits", self.awaits);
  }
};

/// The result of `status`.
struct QueueStatus {
  std::optional<RunningCommand> running;
  std::size_t queued = 0;
  std::string waitingFor;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("running", self.running, kOrNull);
    visit("queued", self.queued, kAlways);
    visit("waiting_for", self.waitingFor);
  }
};

} // namespace pvmcp
