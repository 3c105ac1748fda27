#include "bridge/commands/Command.h"
#include "bridge/guidance/FindingReporter.h"
#include "bridge/session/QueryLog.h"
#include "bridge/wire/Protocol.h"

namespace pvmcp::commands {
namespace {

struct InspectPipeline {
  std::string source;
  std::size_t maxBytes = limits::kPayloadBytes;

  void describe(CommandSpec& spec) {
    spec.name = "inspect_pipeline";
    spec.effect = Effect::Inspects;
    spec.result = "`count`, `sources` (*source*), `views`, `active`, `time`, `findings`, `selections`, `left_out`";
    spec.tool = "get_pipeline_info";
    spec.toolDescription = "Describe the pipeline: sources, inputs, non-default properties, data sizes, bounds, arrays "
                           "with ranges, what each view shows, what the analyst has selected, and what is still wrong "
                           "with the picture. Runs no filter.";
    spec.parameters.add("source", source, "The name of one source, to get it in full.");
    spec.parameters.add("max_bytes", maxBytes).within(1000, limits::kPayloadBytes).wireOnly();
  }

  JsonValue run(Inspector& inspector, FindingReporter& reporter, QueryNote& note) const {
    note.title = "Inspected " + (source.empty() ? "the pipeline" : shortened(source, 80));
    JsonValue findings = source.empty() ? reporter.holding() : Strings();
    while (dump(findings).size() > maxBytes / 4)
      findings.erase(findings.size() - 1);
    JsonValue selections = inspector.selections();
    while (dump(selections).size() > maxBytes / 4)
      selections.erase(selections.size() - 1);
    JsonValue result = inspector.inspect(source, maxBytes - dump(findings).size() - dump(selections).size());
    setIfAny(result, "selections", selections);
    setIfAny(result, "findings", findings);
    note.output = counted(result["count"], "source");
    return result;
  }
};

} // namespace

Command makeInspectPipeline() {
  return defineCommand<InspectPipeline>();
}

} // namespace pvmcp::commands
