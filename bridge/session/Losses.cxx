#include "bridge/session/Losses.h"

namespace pvmcp {

std::string untrackedLoss(StepId step, const Strings& untracked) {
  return fmt::format("any file that step {} changed when it {}", step, listed(untracked, 3));
}

std::string explainRefusal(const Restoration& restoration) {
  if (!restoration.missingFiles.empty())
    return "this state reads files that are missing: " + listed(restoration.missingFiles, 5) +
           ". Say where they are now with relocate: {\"old file or folder\": \"new one\"}";
  if (!restoration.mismatches.empty())
    return "the result did not match, so the pipeline is as it was before: " + listed(restoration.mismatches, 5) +
           ". accept_inexact keeps such a result";
  Strings plugins;
  for (const Plugin& plugin : restoration.missingPlugins)
    plugins.push_back(plugin.name + " (" + plugin.path + ")");
  return "this state needs plugins that are not loaded: " + listed(plugins, 5) +
         ". load_plugins loads them from there, which runs their code; accept_inexact goes on without them";
}

} // namespace pvmcp
