#include "bridge/commands/Command.h"
#include "bridge/session/QueryLog.h"

namespace pvmcp::commands {
namespace {

struct ArrayStatistics {
  ArrayQuery query;

  void describe(CommandSpec& spec) {
    spec.name = "array_statistics";
    spec.effect = Effect::Inspects;
    spec.result = "`count`, `range`, `percentiles`, `bin_edges`, `bin_counts`, `messages`";
    spec.tool = "get_array_statistics";
    spec.toolDescription =
        "Percentiles and a histogram of an array, for choosing isovalues, thresholds and color ranges.";
    spec.parameters.add("array", query.array).required();
    spec.parameters.add("source", query.source, "Default: the active source.");
    spec.parameters.add("association", query.association);
    spec.parameters.add("component", query.component, "-1 for the magnitude.").within(-1, 1'000'000);
    spec.parameters.add("bins", query.bins).within(1, 200);
  }

  JsonValue run(Inspector& inspector, QueryNote& note) const {
    note.title = "Measured " + shortened(query.array, 80);
    JsonValue result = inspector.arrayStatistics(query);
    note.output = dump(result);
    return result;
  }
};

} // namespace

Command makeArrayStatistics() {
  return defineCommand<ArrayStatistics>();
}

} // namespace pvmcp::commands
