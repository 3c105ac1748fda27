#include "bridge/commands/Command.h"
#include "bridge/session/Engine.h"
#include "bridge/session/QueryLog.h"

namespace pvmcp::commands {
namespace {

std::vector<double> coordinatesOf(const JsonValue& pixel) {
  const JsonValue numbers = pixel.is_array() ? pixel : JsonValue{member(pixel, "x"), member(pixel, "y")};
  if (numbers.size() != 2 || !numbers[0].is_number() || !numbers[1].is_number())
    throw std::invalid_argument("'pixel' must be [x, y], not " + shortened(dump(pixel), 80));
  return numbers;
}

/// "Measured p on Slice1 at [0, 0, 1]".
std::string questionInWords(const JsonValue& params, const Strings& arrays, const std::string& source) {
  std::string text = fmt::format("Measured {}{} on {}", member(params, "force") == true ? "the force of " : "",
                                 arrays.empty() ? "all arrays" : shortened(join(arrays, ", "), 80), source);
  for (const auto& [name, words] : {std::pair("minus", "minus"),
                                    {"point", "at"},
                                    {"pixel", "at the pixel"},
                                    {"line", "along"},
                                    {"plane", "in the plane"},
                                    {"box", "in the box"},
                                    {"where", "where"}})
    if (params.contains(name))
      text += fmt::format(" {} {}", words, valueInWords(params[name]));
  return shortened(firstLine(text), 200);
}

/// "mean 3.2, min 0, max 7".
std::string answerInWords(const JsonValue& answer) {
  Strings parts;
  for (const char* name : {"force", "crossings", "value", "flux", "mean", "min", "max", "integral"})
    if (answer.contains(name))
      parts.push_back(fmt::format("{} {}", name, valueInWords(answer[name])));
  for (const auto& [array, part] : member(answer, "arrays").items())
    parts.push_back(array + ": " + answerInWords(part));
  return join(parts, ", ");
}

struct Measurement {
  JsonValue numbers;
  ListedResults results;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit(
        Members{"source time date point value values distances integral mean rms min min_at max max_at crossings flux "
                "force moment pressure_force pressure_moment shear_force shear_moment closed mean_normal length area "
                "volume length_without_values area_without_values volume_without_values unmatched component "
                "components array_unit arrays over_time time_mean basis note hints messages"},
        self.numbers);
    visit("results", self.results);
  }
};

/// `paraview_post.measure` takes the same parameters, and does the work.
struct Measure {
  std::string source;
  Strings arrays;
  std::optional<JsonValue> pixel;
  /// These only give the others their types.
  std::optional<JsonValue> json;
  std::optional<std::string> text;
  std::optional<double> number;
  bool flag = false;
  int samples = 21;

  void describe(CommandSpec& spec) {
    spec.name = "measure";
    spec.effect = Effect::Inspects;
    spec.tool = "measure";
    spec.toolDescription =
        "Measure without changing the scene: the value at a point or pixel, along a line, or the integral, mean, rms, "
        "min, max, flux or pressure force over a plane or the whole source.";
    spec.parameters.add("source", source, "Default: the active source, or the one at the pixel.");
    spec.parameters.add("array", arrays, "Default: all.");
    spec.parameters.add("component", json, "A name or index, von_mises or max_principal.").nameOrIndex();
    spec.parameters.add("point", json, "[x, y, z]").numbers();
    spec.parameters.add("pixel", pixel, "[x, y] from the top left of the active view's last screenshot.").numbers();
    spec.parameters.add("line", json, "[x1, y1, z1, x2, y2, z2]").numbers();
    spec.parameters.add("plane", json, "[origin x, y, z, normal x, y, z]").numbers();
    spec.parameters.add("box", json, "[x0, x1, y0, y1, z0, z1]").numbers();
    spec.parameters.add("where", text, "Such as 'T > 300 and x < 2'.");
    spec.parameters.add("weight", text, "A scalar array, such as density, for a weighted mean and a mass flux.");
    spec.parameters.add("minus", text, "A source to subtract, on any mesh.");
    spec.parameters.add("crossing", number, "Find where the line crosses this value.").anyNumber();
    spec.parameters.add("force", flag, "The array is a pressure on a wall: give the force and moment.");
    spec.parameters.add("shear", text, "The wall shear stress array.");
    spec.parameters.add("about", json, "The moment's point.").numbers();
    spec.parameters.add("samples", samples, "Along a line.").within(2, 10'000);
    spec.parameters.add("over_time", flag, "Also each time's result, and their mean.");
    spec.parameters.add("name", text, "Keep it as a result.");
    spec.parameters.add("quantity", text, "The field that name keeps, such as max.");
    spec.parameters.add("unit", text);
  }

  Measurement run(const Request& request, Inspector& inspector, Snapshotter& snapshotter, QueryNote& note) const {
    note.title = "Measured " + (arrays.empty() ? "all arrays" : shortened(join(arrays, ", "), 80));
    DataQuery query{source, findCommand("measure")->spec.parameters.given(request.params)};
    if (pixel)
      query.pixel = coordinatesOf(*pixel);
    if (pixel && query.params.contains("point"))
      throw std::invalid_argument("give only one of point, pixel, line and plane");
    JsonValue result = inspector.measure(query);
    note.title = questionInWords(query.params, arrays, textOf(result, "source"));
    note.output = shortened(answerInWords(result), 600) + "\n" + headAndTail(dump(result), 4000);
    if (query.params.contains("name"))
      note.results = inspector.takeResults();
    for (const FoundResult& found : note.results)
      note.code = codeToMeasure(found.result, *snapshotter.capture());
    return {std::move(result)};
  }
};

} // namespace

Command makeMeasure() {
  return defineCommand<Measure>();
}

} // namespace pvmcp::commands
