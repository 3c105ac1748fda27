#pragma once

#include "server/mcp/ParaViewLink.h"

namespace pvmcp {

/// A link for each client and ParaView that calls have named. One connection may carry the calls of many.
class ParaViewLinks {
public:
  explicit ParaViewLinks(ParaViewLink::Options options) : options_(std::move(options)) {}

  /// Throws std::invalid_argument if the call names a ParaView that is not running.
  ParaViewLink& of(const ToolCall& call);

private:
  struct Entry {
    std::string client;
    int paraview;
    bool isStateless;
    ParaViewLink link;
  };

  ParaViewLink::Options options_;
  std::list<Entry> entries_; ///< The last used comes first.
};

} // namespace pvmcp
