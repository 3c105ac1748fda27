#include "bridge/socket/RetryGuard.h"

#include "bridge/wire/Protocol.h"
#include "common/Hash.h"
#include "common/Text.h"

namespace pvmcp {
namespace {

constexpr std::size_t kUniqueIdLength = 32;
constexpr std::size_t kRememberedRequests = 4096;
constexpr std::size_t kRememberedBytes = 8U << 20U;

bool neverRan(const JsonValue& reply) {
  const std::string code = textOf(member(reply, "error"), "code");
  return code == "CLIENT_BUSY" || code == "NOT_ALLOWED" || code == "CANCELLED" || code == "HISTORY_ERROR";
}

} // namespace

std::string RetryGuard::keyOf(const Request& request, bool hasSession) {
  const std::string id = dump(request.id);
  if (request.id.is_null() || (!hasSession && id.size() < kUniqueIdLength))
    return "";
  return fmt::format("{}:{}", hashOf(request.caller.id + id), hashOf(request.type + dump(request.params)));
}

bool RetryGuard::admit(const std::string& key, Respond respond) {
  const auto [entry, isNew] = entries_.try_emplace(key);
  if (isNew || !entry->second.waiting.empty())
    entry->second.waiting.push_back(std::move(respond));
  else if (entry->second.reply.empty())
    respond(errorReply("ALREADY_RAN", "this request has run before; get_history has its outcome"));
  else
    respond(JsonValue::parse(entry->second.reply));
  return isNew;
}

void RetryGuard::complete(const std::string& key, const JsonValue& reply) {
  const std::vector<Respond> waiting = std::exchange(entries_[key].waiting, {});
  for (const Respond& respond : waiting)
    respond(reply);
  if (neverRan(reply)) {
    entries_.erase(key);
    return;
  }
  keptBytes_ += (entries_[key].reply = dump(reply)).size();
  completed_.push_back(key);
  while (keptBytes_ > kRememberedBytes || (oldestKept_ == 0 && completed_.size() > kRememberedRequests)) {
    std::string forgotten;
    forgotten.swap(entries_[completed_[oldestKept_++]].reply);
    keptBytes_ -= forgotten.size();
  }
  if (completed_.size() > kRememberedRequests) {
    entries_.erase(completed_.front());
    completed_.pop_front();
    --oldestKept_;
  }
}

} // namespace pvmcp
