#pragma once

#include "bridge/Engine.h"
#include "history/Database.h"

namespace pvmcp {

/// Answers "how do I…" and "what does this take" from the running ParaView and the saved recipes.
class Knowledge {
public:
  Knowledge(Engine& engine, Database& recipes) : engine_(engine), recipes_(recipes) {}

  /// {results: [{name, kind, summary}]}, recipes first. The best reference entry comes with its `details`.
  Json search(const std::string& query, std::size_t limit);

private:
  void refresh();
  Json searchRecipes(const Strings& terms);

  Engine& engine_;
  Database& recipes_;
  std::unique_ptr<Database> index_;
  std::size_t indexedVersion_ = 0;
};

} // namespace pvmcp
