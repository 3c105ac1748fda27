#include "bridge/commands/Command.h"
#include "bridge/guidance/FindingReporter.h"
#include "bridge/session/QueryLog.h"
#include "bridge/wire/Protocol.h"

namespace pvmcp::commands {

struct Inspection {
  JsonValue pipeline;
  JsonValue selections;
  Strings hints;
  Findings findings;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit(Members{"count sources views active time left_out"}, self.pipeline);
    visit("selections", self.selections);
    visit("findings", self.hints);
    visit("finding_details", self.findings);
  }
};

struct InspectPipeline {
  std::string source;
  std::size_t maxBytes = limits::kPayloadBytes;

  void describe(CommandSpec& spec) {
    spec.name = "inspect_pipeline";
    spec.effect = Effect::Inspects;
    spec.tool = "get_pipeline_info";
    spec.toolDescription = "Describe the sources with their properties, sizes and arrays, the views, the analyst's "
                           "selection, and what is wrong with the picture.";
    spec.parameters.add("source", source, "One source, in full.");
    spec.parameters.add("max_bytes", maxBytes).within(1000, limits::kPayloadBytes).wireOnly();
  }

  Inspection run(Inspector& inspector, FindingReporter& reporter, QueryNote& note) const {
    note.title = "Inspected " + (source.empty() ? "the pipeline" : shortened(source, 80));
    Inspection result{{}, inspector.selections()};
    const Findings findings = source.empty() ? reporter.holding() : Findings();
    result.hints = hintsFor(findings);
    while (dump(result.hints).size() > maxBytes / 4)
      result.hints.pop_back();
    while (dump(result.selections).size() > maxBytes / 4)
      result.selections.erase(result.selections.size() - 1);
    if (maxBytes == limits::kPayloadBytes) // Whoever limits the size does not want them twice.
      result.findings = findings;
    result.pipeline = inspector.inspect(source, maxBytes - dump(result).size());
    note.output = counted(result.pipeline["count"], "source");
    return result;
  }
};

CommandMaker makeInspectPipeline = defineCommand<InspectPipeline>;

} // namespace pvmcp::commands
