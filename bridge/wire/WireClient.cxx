#include "bridge/wire/WireClient.h"

#include <asio.hpp>

namespace pvmcp {
namespace {

constexpr std::chrono::seconds kPatience{10};

} // namespace

struct WireClient::Socket {
  asio::io_context context;
  asio::ip::tcp::socket stream{context};
  std::array<char, 65536> buffer{};
  std::string address;
  std::error_code error;
  std::size_t count = 0;

  auto handler() {
    return [this](std::error_code result, std::size_t bytes) {
      error = result;
      count = bytes;
    };
  }

  /// Runs the pending operation, and gives false if it had to be cancelled.
  bool complete(std::chrono::steady_clock::duration patience) {
    context.restart();
    context.run_for(patience);
    if (!context.stopped()) {
      stream.cancel();
      context.run();
    }
    if (error && error != asio::error::operation_aborted)
      throw ConnectionLost(address + ": " + error.message());
    return !error;
  }
};

WireClient::WireClient(const Instance& instance, const std::string& name, const std::string& session)
    : socket_(std::make_unique<Socket>()) {
  Socket& socket = *socket_;
  socket.address = fmt::format("{}:{}", instance.host, instance.port);
  const auto endpoints =
      asio::ip::tcp::resolver(socket.context).resolve(instance.host, std::to_string(instance.port), socket.error);
  for (const auto& endpoint : endpoints) {
    socket.stream = asio::ip::tcp::socket(socket.context);
    socket.error = asio::error::timed_out;
    socket.stream.async_connect(endpoint, [&](std::error_code result) { socket.error = result; });
    socket.context.restart();
    if (socket.context.run_for(kPatience) == 0 || !socket.error)
      break;
  }
  if (socket.error)
    throw ConnectionLost(socket.address + ": " + socket.error.message());
  socket.stream.set_option(asio::ip::tcp::no_delay(true));
  platform::keepFromChildren(socket.stream.native_handle());

  write({{"request_id", "hello"},
         {"type", "hello"},
         {"protocol_version", kProtocolVersion},
         {"auth_token", instance.token},
         {"client", name},
         {"session", session}});
  std::optional<JsonValue> reply = receive("hello", kPatience);
  if (!reply)
    throw ConnectionLost(socket.address + " did not answer the hello");
  hello_ = resultOf(std::move(*reply));
}

WireClient::~WireClient() = default;

void WireClient::write(const JsonValue& message) {
  const std::string frame = encodeFrame(message);
  asio::async_write(socket_->stream, asio::buffer(frame), socket_->handler());
  if (!socket_->complete(kPatience))
    throw ConnectionLost(socket_->address + " does not read");
}

void WireClient::send(const std::string& id, const std::string& type, const JsonValue& params) {
  write({{"request_id", id}, {"type", type}, {"params", params}});
}

std::optional<JsonValue> WireClient::receive(const std::string& id, std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (replies_.count(id) == 0) {
    if (std::optional<JsonValue> reply = decoder_.next()) {
      const std::string replyId = textOf(*reply, "request_id");
      if (replyId.empty())
        resultOf(*reply); // A refusal of the connection itself.
      replies_[replyId] = std::move(*reply);
      continue;
    }
    socket_->stream.async_read_some(asio::buffer(socket_->buffer), socket_->handler());
    if (!socket_->complete(deadline - std::chrono::steady_clock::now()))
      return std::nullopt;
    decoder_.append({socket_->buffer.data(), socket_->count});
  }
  return std::move(replies_.extract(id).mapped());
}

JsonValue WireClient::call(const std::string& type, const JsonValue& params, bool mayTakeLong) {
  const std::string id = platform::randomHex(8);
  send(id, type, params);
  std::optional<JsonValue> reply = receive(id, mayTakeLong ? std::chrono::hours(24 * 7) : kPatience);
  if (!reply)
    throw ConnectionLost(socket_->address + " did not answer " + type);
  return resultOf(std::move(*reply));
}

} // namespace pvmcp
