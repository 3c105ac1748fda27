#pragma once

#include "common/Json.h"

#include <functional>

namespace pvmcp {

struct Caller {
  std::string name;
  std::string id;         ///< The same across a client's reconnects.
  bool isAnalyst = false; ///< The panel and ParaView's own Python, to which the limits on agents do not apply.

  static Caller analyst() { return {"analyst", "", true}; }
};

struct Request {
  std::string type;
  JsonValue params = JsonValue::object();
  Caller caller = Caller::analyst();
  JsonValue id = nullptr;
  std::size_t bytes = 0;
};

/// Takes the one reply to a request. It may be called on any thread.
using Respond = std::function<void(JsonValue reply)>;

} // namespace pvmcp
