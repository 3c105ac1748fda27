#pragma once

#include "common/Json.h"

#include <functional>
#include <optional>

namespace pvmcp {

struct Caller {
  std::string name;
  std::string id;         ///< The same across a client's reconnects.
  bool isAnalyst = false; ///< The panel and ParaView's own Python, to which the limits on agents do not apply.

  static Caller analyst() { return {"analyst", "", true}; }
};

/// The analyst's answer to a request for approval.
struct Decision {
  bool isApproved = false;
  std::string reason;

  std::string refusal() const { return "the analyst declined this step" + (reason.empty() ? "" : ": " + reason); }
};

struct Request {
  std::string type;
  JsonValue params = JsonValue::object();
  Caller caller = Caller::analyst();
  JsonValue id = nullptr;
  std::size_t bytes = 0;
  /// The queue fills these in.
  std::optional<Decision> decision;
  std::string wait; ///< What it waited for, in words for its caller.
};

/// Takes the one reply to a request. It may be called on any thread.
using Respond = std::function<void(JsonValue reply)>;

} // namespace pvmcp
