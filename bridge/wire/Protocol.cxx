#include "bridge/wire/Protocol.h"

namespace pvmcp {
namespace {

constexpr std::size_t kHeaderBytes = 4;

} // namespace

JsonValue successReply(JsonValue result) {
  return {{"status", "success"}, {"result", std::move(result)}};
}

JsonValue errorReply(const std::string& code, const std::string& message) {
  return {{"status", "error"}, {"error", {{"code", code}, {"message", message}}}};
}

JsonValue resultOf(JsonValue reply) {
  if (textOf(reply, "status") != "success")
    throw WireError(textOf(member(reply, "error"), "code"), textOf(member(reply, "error"), "message"));
  return std::move(reply["result"]);
}

std::string encodeFrame(const JsonValue& message) {
  const std::string body = dump(message);
  if (body.size() > limits::kFrameBytes)
    throw std::length_error(fmt::format("the message takes {} bytes, and a frame holds 25 MiB", body.size()));
  std::string frame(kHeaderBytes, '\0');
  for (std::size_t i = 0; i < kHeaderBytes; ++i)
    frame[i] = static_cast<char>(body.size() >> (8 * (kHeaderBytes - 1 - i)));
  return frame + body;
}

void FrameDecoder::append(std::string_view bytes) {
  if (consumed_ > 0)
    buffer_ = buffer_.substr(std::exchange(consumed_, 0));
  buffer_.append(bytes);
}

std::optional<JsonValue> FrameDecoder::next(std::size_t limit) {
  const std::string_view bytes = std::string_view(buffer_).substr(consumed_);
  if (bytes.size() < kHeaderBytes)
    return std::nullopt;
  std::size_t length = 0;
  for (const char byte : bytes.substr(0, kHeaderBytes))
    length = length << 8U | static_cast<unsigned char>(byte);
  if (length > limit)
    throw WireError("PROTOCOL_ERROR", fmt::format("a frame of {} bytes is over the limit of {}", length, limit));
  if (bytes.size() < kHeaderBytes + length)
    return std::nullopt;

  consumed_ += kHeaderBytes + length;
  lastFrameBytes_ = length;
  try {
    JsonValue message = parseUntrusted(bytes.substr(kHeaderBytes, length));
    if (!message.is_object())
      throw std::invalid_argument("a frame must hold a JSON object");
    return message;
  } catch (const std::invalid_argument& error) {
    throw WireError("PROTOCOL_ERROR", error.what());
  }
}

} // namespace pvmcp
