#pragma once

#include "common/Json.h"
#include "common/Progress.h"

#include <any>
#include <future>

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

/// A command throws this for long work that needs no ParaView. The queue does the work on a thread of its own, runs
/// other commands meanwhile, and then runs the command again, with `Request::background` set.
struct ContinueInBackground {
  std::function<std::any(const Progress&)> work;
};

struct BackgroundOutcome {
  std::shared_future<std::any> value; ///< It throws what the work threw.
  std::string stoppedBy;              ///< "" unless it was asked to stop.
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
  std::optional<BackgroundOutcome> background;
};

/// Takes the one reply to a request. It may be called on any thread.
using Respond = std::function<void(JsonValue reply)>;

} // namespace pvmcp
