#include "bridge/commands/Command.h"
#include "bridge/session/QueryLog.h"

namespace pvmcp::commands {

struct Statistics {
  JsonValue numbers;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit(Members{"source array association component count missing range mean weighted_mean weighted_by min_at max_at "
                  "time percentiles bin_edges bin_counts min_time max_time over_time time_mean date array_unit "
                  "caveats hints messages"},
          self.numbers);
  }
};

/// `paraview_post.statistics` takes the same parameters, and does the work.
struct ArrayStatistics {
  std::string array;
  std::string source;
  Association association = Association::Any;
  std::optional<JsonValue> component;
  int bins = 10;
  bool isOverTime = false;

  void describe(CommandSpec& spec) {
    spec.name = "array_statistics";
    spec.effect = Effect::Inspects;
    spec.tool = "get_array_statistics";
    spec.toolDescription =
        "Mean, percentiles, a histogram, missing values and where the extremes lie, for an array at the present time.";
    spec.parameters.add("array", array).required();
    spec.parameters.add("source", source, "Default: the active source.");
    spec.parameters.add("association", association);
    spec.parameters.add("component", component, "As for measure. Default: the magnitude.").as(Parameter::NameOrIndex);
    spec.parameters.add("bins", bins).within(1, 200);
    spec.parameters.add("over_time", isOverTime, "Over all times.");
  }

  Statistics run(const Request& request, Inspector& inspector, QueryNote& note) const {
    note.title = "Measured " + shortened(array, 80);
    JsonValue result =
        inspector.arrayStatistics({source, findCommand("array_statistics")->spec.parameters.given(request.params)});
    note.output = dump(result);
    return {std::move(result)};
  }
};

CommandMaker makeArrayStatistics = defineCommand<ArrayStatistics>;

} // namespace pvmcp::commands
