#include "bridge/socket/SocketServer.h"

#include "common/platform/Platform.h"

#include <asio.hpp>

#include <list>

namespace pvmcp {
namespace {

using asio::ip::tcp;

constexpr std::size_t kLongestName = 64;
constexpr std::size_t kLongestRequestId = 1024;

bool equalInConstantTime(const std::string& given, const std::string& secret) {
  std::size_t difference = given.size() ^ secret.size();
  for (std::size_t i = 0; i < given.size() && !secret.empty(); ++i)
    difference |= static_cast<unsigned char>(given[i] ^ secret[i % secret.size()]);
  return difference == 0;
}

/// The end of an SSH tunnel runs as this user, but speaks for anyone at its other end.
bool isOwnClient(const std::filesystem::path& program) {
  const std::set<std::string> tunnels{"ssh", "sshd", "dropbear", "dbclient", "plink", "putty", "socat"};
  const Strings name = words(lowerCase(program.filename().string())); // Such as sshd-session, or ssh.exe.
  return !name.empty() && tunnels.count(name[0]) == 0;
}

platform::Endpoint toPlatform(const tcp::endpoint& end) {
  const auto convert = [&](const auto& bytes) { return platform::Endpoint{{bytes.begin(), bytes.end()}, end.port()}; };
  return end.address().is_v4() ? convert(end.address().to_v4().to_bytes()) : convert(end.address().to_v6().to_bytes());
}

} // namespace

struct SocketServer::Server : std::enable_shared_from_this<Server> {
  Server(CommandQueue& commands, RetryGuard& guard, Options chosen)
      : queue(commands), retries(guard), options(std::move(chosen)) {}

  void listen();
  void accept();
  void admit(tcp::socket socket);
  void forget(const Connection* connection);
  void publishNames();
  void submit(Request request, bool hasSession, Respond respond);
  Respond onThisThread(Respond respond);

  asio::io_context context;
  tcp::acceptor acceptor{context};
  std::optional<platform::ClosedInForks> acceptorInForks;
  asio::steady_timer pause{context};
  tcp::endpoint endpoint;
  CommandQueue& queue;
  RetryGuard& retries;
  Options options;
  std::list<std::shared_ptr<Connection>> connections;
  std::mutex namesMutex;
  Strings names;
};

class SocketServer::Connection : public std::enable_shared_from_this<Connection> {
public:
  Connection(Server& server, tcp::socket socket)
      : server_(server), socket_(std::move(socket)), inForks_(platform::identityOfSocket(socket_.native_handle())),
        timer_(server.context) {}

  void start() {
    timer_.expires_after(std::chrono::seconds(limits::kHelloSeconds));
    timer_.async_wait([self = shared_from_this()](std::error_code cancelled) {
      if (!cancelled && !self->caller_)
        self->refuse(nullptr, WireError("HANDSHAKE_REQUIRED", "no hello came within 10 seconds"));
    });
    read();
  }

  const std::optional<Caller>& caller() const { return caller_; }

  /// Stops taking requests from this connection, and closes it once the earlier requests have their replies.
  void refuse(const JsonValue& id, const WireError& error) {
    if (finalErrorReply_.is_null()) {
      finalErrorReply_ = errorReply(error.code, error.what());
      finalErrorReply_["request_id"] = id;
      closeIfDone();
    }
  }

  void close() {
    std::error_code alreadyClosed;
    socket_.close(alreadyClosed);
    timer_.cancel();
    server_.forget(this);
  }

private:
  void read() {
    socket_.async_read_some(asio::buffer(buffer_),
                            [self = shared_from_this()](std::error_code error, std::size_t count) {
                              if (error) {
                                // A client may close its own direction and still wait for replies.
                                self->hasEnded_ = true;
                                return error == asio::error::eof ? self->closeIfDone() : self->close();
                              }
                              if (self->finalErrorReply_.is_null())
                                self->take({self->buffer_.data(), count});
                              self->read();
                            });
  }

  void take(std::string_view bytes) {
    decoder_.append(bytes);
    JsonValue id;
    try {
      while (std::optional<JsonValue> message = decoder_.next(caller_ ? limits::kFrameBytes : limits::kHelloBytes)) {
        if (dump(member(*message, "request_id")).size() > kLongestRequestId)
          throw WireError("PROTOCOL_ERROR", "the request_id is longer than 1024 bytes");
        id = member(*message, "request_id");
        caller_ ? serve(id, std::move(*message)) : greet(id, *message);
        id = nullptr;
      }
    } catch (const WireError& error) {
      refuse(id, error);
    }
  }

  void greet(const JsonValue& id, const JsonValue& hello) {
    if (textOf(hello, "type") != "hello")
      throw WireError("HANDSHAKE_REQUIRED", "the first request must be a hello");
    if (member(hello, "protocol_version") != kProtocolVersion)
      throw WireError("PROTOCOL_MISMATCH", "this plugin speaks protocol version 2");
    authenticate(textOf(hello, "auth_token"));

    std::string name = shortened(firstLine(textOf(hello, "client")), kLongestName);
    if (name.empty() || lowerCase(name) == Caller::analyst().name)
      name = "client";
    const std::string session = shortened(textOf(hello, "session"), kLongestName);
    hasSession_ = !session.empty();
    caller_ = Caller{name, hasSession_ ? session : name};
    server_.publishNames();
    send(id, successReply(server_.options.hello));
  }

  void authenticate(const std::string& token) {
    if (!token.empty()) {
      if (!equalInConstantTime(token, server_.options.token))
        throw WireError("AUTH_FAILED", "the token is wrong");
      return;
    }
    std::error_code gone;
    const tcp::endpoint peer = socket_.remote_endpoint(gone);
    if (server_.options.tokenIsChosen || gone || !peer.address().is_loopback() ||
        !isOwnClient(platform::ownProgramAt(toPlatform(socket_.local_endpoint(gone)), toPlatform(peer))))
      throw WireError("AUTH_FAILED", "a token is required; the MCP panel in ParaView has it");
  }

  void serve(const JsonValue& id, JsonValue message) {
    Request request{textOf(message, "type"), std::move(message["params"]), *caller_, id, decoder_.lastFrameBytes()};
    if (request.params.is_null())
      request.params = JsonValue::object();
    try {
      if (!request.params.is_object())
        throw std::invalid_argument("'params' must be an object");
      if (request.type == "ping")
        return send(id, successReply({{"ok", true}}));
      if (request.type == "hello")
        return send(id, successReply(server_.options.hello));
      if (request.type == "status")
        return send(id, successReply(server_.queue.status()));
      if (request.type == "cancel")
        return cancel(id, request.params);
    } catch (const std::invalid_argument& error) {
      return send(id, errorReply("INVALID_PARAMS", error.what()));
    }
    if (pending_ >= limits::kPendingPerClient)
      return send(id,
                  errorReply("CLIENT_BUSY", "64 of this connection's requests are waiting; read their replies first"));
    ++pending_;
    server_.submit(std::move(request), hasSession_, replyTo(id));
  }

  void cancel(const JsonValue& id, const JsonValue& params) {
    server_.queue.cancel(*caller_, params, server_.onThisThread(replyTo(id)));
    ++pending_;
  }

  Respond replyTo(const JsonValue& id) {
    return [weak = weak_from_this(), id](JsonValue reply) {
      if (const auto self = weak.lock()) {
        --self->pending_;
        self->send(id, std::move(reply));
        self->closeIfDone();
      }
    };
  }

  void send(const JsonValue& id, JsonValue reply) {
    reply["request_id"] = id;
    try {
      outbox_.push_back(encodeFrame(reply));
    } catch (const std::length_error& error) {
      return send(id, errorReply("REPLY_TOO_LARGE", error.what()));
    }
    unreadBytes_ += outbox_.back().size();
    if (unreadBytes_ > limits::kUnreadBytes)
      close();
    else if (outbox_.size() == 1)
      write();
  }

  void write() {
    asio::async_write(socket_, asio::buffer(outbox_.front()),
                      [self = shared_from_this()](std::error_code error, std::size_t count) {
                        if (error)
                          return self->close();
                        self->unreadBytes_ -= count;
                        self->outbox_.pop_front();
                        self->outbox_.empty() ? self->closeIfDone() : self->write();
                      });
  }

  void closeIfDone() {
    if (pending_ > 0 || !outbox_.empty() || (finalErrorReply_.is_null() && !hasEnded_))
      return;
    if (!finalErrorReply_.is_null() && !std::exchange(saidFarewell_, true))
      return send(finalErrorReply_["request_id"], finalErrorReply_);
    if (hasEnded_)
      return close();
    // Closing with unread input would reset the connection, and the client might lose the final error reply.
    std::error_code alreadyClosed;
    socket_.shutdown(tcp::socket::shutdown_send, alreadyClosed);
    timer_.expires_after(std::chrono::seconds(1));
    timer_.async_wait([self = shared_from_this()](std::error_code) { self->close(); });
  }

  Server& server_;
  tcp::socket socket_;
  platform::ClosedInForks inForks_;
  asio::steady_timer timer_;
  std::array<char, 32768> buffer_{};
  FrameDecoder decoder_;
  std::optional<Caller> caller_;
  std::deque<std::string> outbox_;
  JsonValue finalErrorReply_;
  std::size_t unreadBytes_ = 0;
  std::size_t pending_ = 0;
  bool hasSession_ = false;
  bool hasEnded_ = false;
  bool saidFarewell_ = false;
};

void SocketServer::Server::listen() {
  std::error_code error;
  const auto found = tcp::resolver(context).resolve(options.host == "localhost" ? "127.0.0.1" : options.host,
                                                    std::to_string(options.port), error);
  if (error)
    throw std::runtime_error("cannot find the host '" + options.host + "': " + error.message());
  endpoint = *found.begin();
  if (!endpoint.address().is_loopback() && !options.tokenIsChosen)
    throw std::runtime_error("listening on " + options.host + " lets other machines in, so it needs a token");

  acceptor.open(endpoint.protocol());
  platform::keepFromChildren(acceptor.native_handle());
  acceptorInForks.emplace(platform::identityOfSocket(acceptor.native_handle()));
  platform::prepareToListen(acceptor.native_handle());
  acceptor.bind(endpoint, error);
  if (error == asio::error::address_in_use && options.anyPortIfTaken)
    acceptor.bind({endpoint.address(), 0}, error);
  if (error)
    throw std::runtime_error(fmt::format("cannot listen on {}:{}: {}", options.host, options.port,
                                         error == asio::error::address_in_use ? "it is in use" : error.message()));
  acceptor.listen();
  endpoint = acceptor.local_endpoint();
}

void SocketServer::Server::accept() {
  acceptor.async_accept([this](std::error_code error, tcp::socket socket) {
    if (!acceptor.is_open())
      return;
    if (!error) {
      admit(std::move(socket));
      return accept();
    }
    pause.expires_after(std::chrono::milliseconds(100)); // Out of descriptors: some may come free.
    pause.async_wait([this](std::error_code) { accept(); });
  });
}

void SocketServer::Server::admit(tcp::socket socket) {
  std::error_code alreadyClosed;
  socket.set_option(tcp::no_delay(true), alreadyClosed);
  platform::keepFromChildren(socket.native_handle());
  // At the connection limit, one that has not sent `hello` is dropped, so that it cannot lock out real clients.
  const auto stranger = findIf(connections, [](const auto& other) { return !other->caller(); });
  if (connections.size() >= limits::kClients && stranger != connections.end())
    std::shared_ptr<Connection>(*stranger)->close();

  const auto connection = connections.emplace_back(std::make_shared<Connection>(*this, std::move(socket)));
  connection->start();
  if (connections.size() > limits::kClients)
    connection->refuse(nullptr, WireError("CLIENT_BUSY", "64 clients are connected already"));
}

void SocketServer::Server::forget(const Connection* connection) {
  connections.remove_if([&](const auto& other) { return other.get() == connection; });
  publishNames();
}

void SocketServer::Server::publishNames() {
  std::set<std::string> unique;
  for (const auto& connection : connections)
    if (connection->caller())
      unique.insert(connection->caller()->name);
  {
    const std::lock_guard lock(namesMutex);
    names.assign(unique.begin(), unique.end());
  }
  if (options.clientsChanged)
    options.clientsChanged();
}

void SocketServer::Server::submit(Request request, bool hasSession, Respond respond) {
  if (const std::string key = RetryGuard::keyOf(request, hasSession); !key.empty()) {
    if (!retries.admit(key, std::move(respond)))
      return;
    respond = [this, key](const JsonValue& reply) { retries.complete(key, reply); };
  }
  queue.submit(std::move(request), onThisThread(std::move(respond)));
}

Respond SocketServer::Server::onThisThread(Respond respond) {
  return [weak = weak_from_this(), respond = std::move(respond)](JsonValue reply) {
    if (const auto self = weak.lock())
      asio::post(self->context, [respond, reply = std::move(reply)]() mutable { respond(std::move(reply)); });
  };
}

SocketServer::SocketServer(CommandQueue& queue, RetryGuard& retries, Options options)
    : server_(std::make_shared<Server>(queue, retries, std::move(options))) {
  server_->listen();
  server_->accept();
  thread_ = std::thread([server = server_.get()] { server->context.run(); });
}

SocketServer::~SocketServer() {
  asio::post(server_->context, [server = server_.get()] {
    server->acceptor.close();
    while (!server->connections.empty())
      std::shared_ptr<Connection>(server->connections.front())->close();
  });
  thread_.join();
}

std::string SocketServer::host() const {
  const auto address = server_->endpoint.address();
  return !address.is_unspecified() ? address.to_string() : address.is_v4() ? "127.0.0.1" : "::1";
}

int SocketServer::port() const {
  return server_->endpoint.port();
}

Strings SocketServer::clients() const {
  const std::lock_guard lock(server_->namesMutex);
  return server_->names;
}

} // namespace pvmcp
