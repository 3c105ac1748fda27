#pragma once

#include "bridge/session/Request.h"

#include <deque>

namespace pvmcp {

/// Keeps a resent request from running twice: it gets the reply to the original request. One thread only.
class RetryGuard {
public:
  /// What tells this request from all others, or "" if nothing does. An id counts as unique within a named
  /// session, or if it is as long as a UUID: plain clients may well count from 1 on each connection.
  static std::string keyOf(const Request& request, bool hasSession);

  /// Gives true if the request is new, and so must run. `respond` is called in either case.
  bool admit(const std::string& key, Respond respond);
  void complete(const std::string& key, const JsonValue& reply);

private:
  struct Entry {
    std::vector<Respond> waiting;
    std::string reply;
  };

  std::map<std::string, Entry> entries_;
  std::deque<std::string> completed_;
  std::size_t oldestKept_ = 0; ///< Index into `completed_` of the first whose reply is still whole.
  std::size_t keptBytes_ = 0;
};

} // namespace pvmcp
