#include "bridge/commands/Command.h"
#include "bridge/session/QueryLog.h"

namespace pvmcp::commands {
namespace {

struct Statistics {
  JsonValue numbers;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit(Members{"source array association component count missing range mean weighted_mean weighted_by min_at max_at "
                  "time percentiles bin_edges bin_counts min_time max_time over_time note messages"},
          self.numbers);
  }
};

struct ArrayStatistics {
  ArrayQuery query;

  void describe(CommandSpec& spec) {
    spec.name = "array_statistics";
    spec.effect = Effect::Inspects;
    spec.tool = "get_array_statistics";
    spec.toolDescription =
        "Mean, percentiles, a histogram, missing values and where the extremes lie, for an array at the present time.";
    spec.parameters.add("array", query.array).required();
    spec.parameters.add("source", query.source, "Default: the active source.");
    spec.parameters.add("association", query.association);
    spec.parameters.add("component", query.component, "-1 for the magnitude.").within(-1, 1'000'000);
    spec.parameters.add("bins", query.bins).within(1, 200);
    spec.parameters.add("over_time", query.isOverTime,
                        "Make range, min_at and max_at those of all times, and say when.");
  }

  Statistics run(Inspector& inspector, QueryNote& note) const {
    note.title = "Measured " + shortened(query.array, 80);
    JsonValue result = inspector.arrayStatistics(query);
    note.output = dump(result);
    return {std::move(result)};
  }
};

} // namespace

Command makeArrayStatistics() {
  return defineCommand<ArrayStatistics>();
}

} // namespace pvmcp::commands
