#pragma once

#include "bridge/session/Engine.h"
#include "bridge/session/Results.h"
#include "history/Database.h"

namespace pvmcp {

struct Example;

/// Answers "how do I…" and "what does this take" from the running ParaView, our examples and the saved recipes.
class DocumentationSearch {
public:
  DocumentationSearch(Documentation& documentation, Database& recipes)
      : documentation_(documentation), recipes_(recipes) {}

  /// Recipes come first. The best reference entry comes with its `details`.
  SearchResult search(const std::string& query, std::size_t limit);

private:
  void refresh();
  std::vector<SearchResult::Match> searchRecipes(const Strings& terms);
  const Example* bestExample(const Strings& terms);

  Documentation& documentation_;
  Database& recipes_;
  std::unique_ptr<Database> index_;
  std::size_t indexedVersion_ = 0;
};

} // namespace pvmcp
