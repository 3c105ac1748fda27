#include "server/mcp/ParaViewLinks.h"

#include <algorithm>

namespace pvmcp {
namespace {

constexpr std::size_t kMostIdleLinks = 16;

} // namespace

ParaViewLink& ParaViewLinks::of(const ToolCall& call) {
  const auto known = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) {
    return entry.client == call.client && entry.paraview == call.paraview && entry.isStateless == call.isStateless;
  });
  if (known == entries_.end())
    entries_.push_front({call.client, call.paraview, call.isStateless, ParaViewLink(options_)});
  else
    entries_.splice(entries_.begin(), entries_, known);
  std::size_t idle = 0;
  entries_.remove_if([&](const Entry& entry) { return entry.link.isIdle() && ++idle > kMostIdleLinks; });
  ParaViewLink& link = entries_.front().link;
  if (call.paraview != 0)
    link.choose(call.paraview);
  return link;
}

} // namespace pvmcp
