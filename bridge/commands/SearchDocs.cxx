#include "bridge/commands/Command.h"
#include "bridge/guidance/DocumentationSearch.h"
#include "bridge/session/QueryLog.h"

namespace pvmcp::commands {

struct SearchDocs {
  std::string query;
  std::size_t limit = 6;

  void describe(CommandSpec& spec) {
    spec.name = "search_docs";
    spec.effect = Effect::Inspects;
    spec.ignoresData = true;
    spec.tool = "search_docs";
    spec.toolDescription =
        "Search worked examples, post's functions, the analyst's recipes, and this ParaView's filters, readers, "
        "properties and presets. The best match comes in full.";
    spec.parameters.add("query", query, "What you want to do, or an exact name.").required();
    spec.parameters.add("limit", limit).within(1, 50);
  }

  SearchResult run(DocumentationSearch& documentation, QueryNote& note) const {
    note.title = "Searched for “" + shortened(query, 80) + "”";
    return documentation.search(query, limit);
  }
};

CommandMaker makeSearchDocs = defineCommand<SearchDocs>;

} // namespace pvmcp::commands
