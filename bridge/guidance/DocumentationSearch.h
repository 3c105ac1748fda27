#pragma once

#include "bridge/session/Engine.h"
#include "history/Database.h"

namespace pvmcp {

struct Example;

/// Answers "how do I…" and "what does this take" from the running ParaView, our examples and the saved recipes.
class DocumentationSearch {
public:
  DocumentationSearch(Documentation& documentation, Database& recipes)
      : documentation_(documentation), recipes_(recipes) {}

  /// {results: [{name, kind, summary}]}, recipes first. The best reference entry comes with its `details`.
  JsonValue search(const std::string& query, std::size_t limit);

private:
  void refresh();
  JsonValue searchRecipes(const Strings& terms);
  const Example* bestExample(const Strings& terms);

  Documentation& documentation_;
  Database& recipes_;
  std::unique_ptr<Database> index_;
  std::size_t indexedVersion_ = 0;
};

} // namespace pvmcp
