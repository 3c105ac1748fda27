#pragma once

#include "common/Json.h"

#include <optional>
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

} // namespace pvmcp
