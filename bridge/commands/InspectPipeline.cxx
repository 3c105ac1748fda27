#include "bridge/commands/Command.h"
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
    spec.result = "`count`, `sources` (*source*), `views`, `active`, `time`, `left_out`";
    spec.tool = "get_pipeline_info";
    spec.toolDescription = "Describe the pipeline: sources, inputs, non-default properties, data sizes, bounds, arrays "
                           "with ranges, and what each view shows. Runs no filter.";
    spec.parameters.add("source", source, "The name of one source, to get it in full.");
    spec.parameters.add("max_bytes", maxBytes).within(1000, limits::kPayloadBytes).wireOnly();
  }

  JsonValue run(Inspector& inspector, QueryNote& note) const {
    note.title = "Inspected " + (source.empty() ? "the pipeline" : shortened(source, 80));
    JsonValue result = inspector.inspect(source, maxBytes);
    note.output = counted(result["count"], "source");
    return result;
  }
};

} // namespace

Command makeInspectPipeline() {
  return defineCommand<InspectPipeline>();
}

} // namespace pvmcp::commands
