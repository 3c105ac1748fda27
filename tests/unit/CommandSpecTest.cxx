#include "bridge/commands/Command.h"
#include "server/mcp/Tools.h"
#include "tests/unit/Support.h"

namespace pvmcp {
namespace {

using testing::HasSubstr;

/// "`bins` (1 to 200; default 10)".
std::string inMarkdown(const Parameter& parameter) {
  const JsonValue schema = parameter.schema();
  Strings facts;
  if (schema.contains("enum"))
    facts.push_back("`" + join(schema["enum"], "`, `") + "`");
  if (schema.contains("maximum"))
    facts.push_back(dump(schema["minimum"]) + " to " + dump(schema["maximum"]));
  if (const JsonValue& fallback = member(schema, "default"); !fallback.is_null() && fallback != false)
    facts.push_back("default " + replaced(dump(fallback), "\"", "`"));
  const std::string name = parameter.isRequired() ? "**`" + parameter.name() + "`**" : "`" + parameter.name() + "`";
  return facts.empty() ? name : name + " (" + join(facts, "; ") + ")";
}

/// Sets of fields that several results have. Each is listed once, under its name.
const std::vector<Field>& shapes() {
  static const std::vector<Field> all{{"entry", fieldsOf<HistoryEntry>()},  {"step", fieldsOf<StepResult>()},
                                      {"move", fieldsOf<MoveResult>()},     {"edit", fieldsOf<EditResult>()},
                                      {"effects", fieldsOf<StepEffects>()}, {"image", fieldsOf<EncodedImage>()},
                                      {"change", fieldsOf<Change>()},       {"finding", fieldsOf<Finding>()}};
  return all;
}

std::string inMarkdown(std::vector<Field> fields, const std::string& ownShape = "") {
  Strings texts;
  for (const Field& shape : shapes()) {
    const auto isInShape = [&](const Field& field) {
      return std::any_of(shape.parts.begin(), shape.parts.end(), [&](const Field& f) { return f.name == field.name; });
    };
    if (shape.name != ownShape &&
        static_cast<std::size_t>(std::count_if(fields.begin(), fields.end(), isInShape)) == shape.parts.size()) {
      fields.erase(std::remove_if(fields.begin(), fields.end(), isInShape), fields.end());
      texts.push_back("*" + shape.name + "*");
    }
  }
  for (const Field& field : fields)
    texts.push_back("`" + field.name + "`" + (field.parts.empty() ? "" : " (" + inMarkdown(field.parts) + ")"));
  return join(texts, ", ");
}

std::string shapeTable() {
  std::string table = "| Shape | Fields |\n|---|---|\n";
  for (const Field& shape : shapes())
    table += fmt::format("| *{}* | {} |\n", shape.name, inMarkdown(shape.parts, shape.name));
  return table;
}

std::string commandTable() {
  constexpr std::array effects{"inspects", "reads", "annotates", "edits", "restores", "analyst only"};
  std::string table = "| Type | Effect | Params | Result |\n|---|---|---|---|\n";
  for (const Command& command : allCommands()) {
    Strings parameters;
    for (const Parameter& parameter : command.spec.parameters.all())
      parameters.push_back(inMarkdown(parameter));
    table += fmt::format("| `{}` | {} | {} | {} |\n", command.spec.name,
                         effects.at(static_cast<std::size_t>(command.spec.effect)), join(parameters, ", "),
                         inMarkdown(command.spec.result));
  }
  return table;
}

JsonValue toolDefinitions() {
  ParaViewLinks links({});
  JsonValue definitions;
  for (const Tool& tool : makeTools(links, false))
    definitions[textOf(tool.definition, "name")] = tool.definition;
  return definitions;
}

TEST(Docs, HaveTheTablesOfCommandsAndShapes) {
  for (const std::string& table : {commandTable(), shapeTable()})
    EXPECT_TRUE(contains(readFile(fs::path(PVMCP_DOCS) / "protocol.md"), table + "\n"))
        << "A table in docs/protocol.md must read:\n"
        << table;
}

TEST(CommandSpec, HasAResultWithFields) {
  for (const Command& command : allCommands())
    EXPECT_FALSE(command.spec.result.empty()) << command.spec.name;
}

TEST(Docs, NameEveryTool) {
  const JsonValue tools = toolDefinitions();
  for (const auto& [name, definition] : tools.items())
    EXPECT_TRUE(contains(readFile(fs::path(PVMCP_DOCS) / "tools.md"), "`" + name + "`"))
        << "docs/tools.md lacks " << name;
}

TEST(CommandSpec, GivesAgentsBoundsAndDefaults) {
  EXPECT_EQ(toolDefinitions()["get_array_statistics"]["inputSchema"]["properties"]["bins"],
            (JsonValue{{"type", "integer"}, {"minimum", 1}, {"maximum", 200}, {"default", 10}}));
}

TEST(CommandSpec, CallsRestoreDestructiveSinceItCanDeleteFiles) {
  EXPECT_EQ(toolDefinitions()["restore"]["annotations"]["destructiveHint"], true);
}

TEST(CommandSpec, KeepsWireOnlyParametersFromAgents) {
  EXPECT_FALSE(toolDefinitions()["get_screenshot"]["inputSchema"]["properties"].contains("max_bytes"));
}

class ParametersTest : public testing::Test {
protected:
  ParametersTest() {
    parameters.add("name", name).required();
    parameters.add("bins", bins).within(1, 200);
  }

  std::string faultOf(const JsonValue& values) {
    return failureOf([&] { parameters.read(values); });
  }

  std::string name;
  int bins = 10;
  Parameters parameters;
};

TEST_F(ParametersTest, NullKeepsTheDefault) {
  parameters.read({{"name", "a"}, {"bins", nullptr}});
  EXPECT_EQ(bins, 10);
}

TEST_F(ParametersTest, WholeNumberMayBeWrittenWithAPoint) {
  parameters.read({{"name", "a"}, {"bins", 20.0}});
  EXPECT_EQ(bins, 20);
}

TEST_F(ParametersTest, ValueOutOfBoundsIsRefusedWithThem) {
  EXPECT_EQ(faultOf({{"name", "a"}, {"bins", 201}}), "'bins' must be a whole number from 1 to 200, not 201");
}

TEST_F(ParametersTest, MissingOneIsNamed) {
  EXPECT_THAT(faultOf(JsonValue::object()), HasSubstr("'name' must be a string, and is missing"));
}

} // namespace
} // namespace pvmcp
