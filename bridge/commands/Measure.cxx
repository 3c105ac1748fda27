#include "bridge/commands/Command.h"
#include "bridge/session/Engine.h"
#include "bridge/session/QueryLog.h"

namespace pvmcp::commands {
namespace {

/// From a list of that many, a list of lists, or an object with these members.
std::vector<double> numbersOf(const char* name, const std::optional<JsonValue>& given, std::size_t count,
                              const char* form, const std::vector<Strings>& members = {}) {
  if (!given)
    return {};
  JsonValue parts = given->is_array() ? *given : JsonValue::array();
  for (const Strings& spellings : members)
    for (const std::string& spelling : spellings)
      if (!member(*given, spelling).is_null())
        parts.push_back(member(*given, spelling));
  std::vector<double> numbers;
  bool isValid = true;
  for (const JsonValue& part : parts)
    for (const JsonValue& number : part) // One that is no list visits itself.
      if ((isValid = isValid && number.is_number()))
        numbers.push_back(number);
  if (!isValid || numbers.size() != count)
    throw std::invalid_argument(fmt::format("'{}' must be {}, not {}", name, form, shortened(dump(*given), 80)));
  return numbers;
}

struct Measurement {
  JsonValue numbers;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit(Members{"source time point value values distances integral mean flux mean_normal length area volume "
                  "length_without_values area_without_values volume_without_values arrays over_time note messages"},
          self.numbers);
  }
};

struct Measure {
  MeasureQuery query;
  std::optional<JsonValue> point;
  std::optional<JsonValue> pixel;
  std::optional<JsonValue> line;
  std::optional<JsonValue> plane;

  void describe(CommandSpec& spec) {
    spec.name = "measure";
    spec.effect = Effect::Inspects;
    spec.tool = "measure";
    spec.toolDescription =
        "Measure without changing the scene: the value at a point or pixel, values along a line, or the integral, mean "
        "and "
        "(for vectors) flux over a plane. With no place, over the whole source, which may be a surface.";
    spec.parameters.add("source", query.source, "Default: the active source, or the one at the pixel.");
    spec.parameters.add("array", query.arrays, "Default: all.");
    spec.parameters.add("point", point, "[x, y, z]").numbers();
    spec.parameters.add("pixel", pixel, "[x, y] from the top left of the active view's last screenshot.").numbers();
    spec.parameters.add("line", line, "[x1, y1, z1, x2, y2, z2]").numbers();
    spec.parameters.add("plane", plane, "[origin x, y, z, normal x, y, z]").numbers();
    spec.parameters.add("weight", query.weight,
                        "A scalar array, such as density, for a weighted mean and a mass flux.");
    spec.parameters.add("samples", query.samples, "Along a line.").within(2, 10'000);
    spec.parameters.add("over_time", query.isOverTime);
  }

  Measurement run(Inspector& inspector, QueryNote& note) const {
    note.title = "Measured " + (query.arrays.empty() ? "all arrays" : shortened(join(query.arrays, ", "), 80));
    if (!!point + !!pixel + !!line + !!plane > 1)
      throw std::invalid_argument("give only one of point, pixel, line and plane");
    MeasureQuery placed = query;
    placed.point = numbersOf("point", point, 3, "[x, y, z]");
    placed.pixel = numbersOf("pixel", pixel, 2, "[x, y]", {{"x"}, {"y"}});
    placed.line = numbersOf("line", line, 6, "two points", {{"point1", "from", "start"}, {"point2", "to", "end"}});
    placed.plane = numbersOf("plane", plane, 6, "an origin and a normal", {{"origin"}, {"normal"}});
    if (plane && placed.plane[3] == 0 && placed.plane[4] == 0 && placed.plane[5] == 0)
      throw std::invalid_argument("the normal of 'plane' must not be zero");
    JsonValue result = inspector.measure(placed);
    note.output = headAndTail(dump(result), 4000);
    return {std::move(result)};
  }
};

} // namespace

Command makeMeasure() {
  return defineCommand<Measure>();
}

} // namespace pvmcp::commands
