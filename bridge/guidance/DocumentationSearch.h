#pragma once

#include "bridge/session/Engine.h"
#include "bridge/session/Results.h"
#include "history/Database.h"

namespace pvmcp {

/// One of docs/examples.md.
struct Example {
  std::string title;
  std::string text;
  std::string code;
};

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
  /// By row, the share of the query that these columns of a table contain. A rare word counts more than a common one.
  std::map<std::int64_t, double> coverage(const std::string& table, const std::string& columns, const Strings& terms);
  std::vector<SearchResult::Match> searchCatalog(const std::string& query, const Strings& terms, std::size_t limit);
  /// Those that cover enough of the query, each with its share. The best comes first.
  std::vector<std::pair<const Example*, double>> searchExamples(const Strings& terms);

  Documentation& documentation_;
  Database& recipes_;
  std::unique_ptr<Database> index_;
  std::size_t indexedVersion_ = 0;
};

} // namespace pvmcp
