#include "Quantities.h"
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
                                    {"part", "part"},
                                    {"time", "at the time"},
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

struct Measurement {
  JsonValue numbers;
  ListedResults results;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit(Members{kFieldsOfMeasurement}, self.numbers);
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
  Strings texts;
  Association association = Association::Any;
  bool flag = false;
  int samples = 21;

  void describe(CommandSpec& spec) {
    spec.name = "measure";
    spec.effect = Effect::Inspects;
    spec.tool = "measure";
    spec.toolDescription =
        "Measure at a point, along a line, or the integral, mean, extremes, flux or force over a plane, a part or all. "
        "It changes nothing.";
    spec.parameters.add("source", source, "Default: the active one.");
    spec.parameters.add("array", arrays, "Default: all.");
    spec.parameters.add("part", texts, "A patch, block or set, loaded or not.");
    spec.parameters.add("time", json, "A time, first or last.").as(Parameter::TextOrScalar);
    spec.parameters.add("association", association);
    spec.parameters.add("component", json, "Such as x, 2 or von_mises.").as(Parameter::NameOrIndex);
    spec.parameters.add("order", text, "A tensor's: 'xx yy zz yz xz xy'.");
    spec.parameters.add("tensor", text, "stress, strain or engineering_strain.");
    spec.parameters.add("point", json, "[x, y, z]").as(Parameter::Numbers);
    spec.parameters.add("pixel", pixel, "[x, y] in the last screenshot.").as(Parameter::Numbers);
    spec.parameters.add("line", json, "[x1, y1, z1, x2, y2, z2]").as(Parameter::Numbers);
    spec.parameters.add("plane", json, "[origin x, y, z, normal x, y, z]").as(Parameter::Numbers);
    spec.parameters.add("box", json, "[x0, x1, y0, y1, z0, z1]").as(Parameter::Numbers);
    spec.parameters.add("where", text, "Such as 'T > 300 and x < 2'.");
    spec.parameters.add("axis", text, "x, y or z: revolve flat data or a wedge.");
    spec.parameters.add("weight", text, "An array such as rho, or flux.");
    spec.parameters.add("density", number, "Converts kinematic fields.").as(Parameter::Number);
    spec.parameters.add("minus", text, "A source to subtract, on any mesh.");
    spec.parameters.add("crossing", number, "A value to find on the line.").as(Parameter::Number);
    spec.parameters.add("force", flag, "The array is a pressure on a wall.");
    spec.parameters.add("shear", text, "The wall shear stress array.");
    spec.parameters.add("about", json, "The moment's point.").as(Parameter::Numbers);
    spec.parameters.add("samples", samples, "Along a line.").within(2, 10'000);
    spec.parameters.add("over_time", flag, "Also each time's result, and their mean.");
    spec.parameters.add("between", json, "[t0, t1] for over_time.").as(Parameter::Numbers);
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
    const std::string words = shortened(textOf(result, "in_words"), 600);
    result.erase("in_words");
    note.output = words + "\n" + headAndTail(dump(result), 4000);
    if (query.params.contains("name"))
      note.results = inspector.takeResults();
    for (FoundResult& found : note.results)
      note.code = found.result.code = codeToMeasure(found.result, *snapshotter.capture());
    return {std::move(result)};
  }
};

} // namespace

CommandMaker makeMeasure = defineCommand<Measure>;

} // namespace pvmcp::commands
