#pragma once

#include "bridge/Knowledge.h"
#include "bridge/Session.h"

namespace pvmcp {

/// The table of commands: checks a request and who sent it, runs it, and turns any failure into an error
/// frame. Main thread only.
class RequestHandler {
public:
  explicit RequestHandler(Session& session);

  Json handle(const Request& request);
  bool needsApproval(const Request& request) const;
  /// What the analyst reads before approving.
  std::string describe(const Request& request);
  /// The commands that clients may send.
  Strings capabilities() const;

private:
  enum class Effect { Reads, Annotates, Edits, Restores, AnalystOnly };

  struct Command {
    Effect effect;
    const char* failureCode;
    std::function<Json(Session&, const Request&)> run;
  };

  void authorise(const Request& request, Effect effect) const;

  Session& session_;
  Knowledge knowledge_;
  std::map<std::string, Command> commands_;
};

} // namespace pvmcp
