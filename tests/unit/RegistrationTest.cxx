#include "bridge/wire/ClientRegistration.h"
#include "tests/unit/Support.h"

namespace pvmcp {
namespace {

std::string registered(const char* client, const std::string& existing, const Registration& registration = {"/new"}) {
  return withRegistration(mcpClient(client), registration, existing);
}

TEST(Registration, TomlThatIsDamagedIsRefusedWithItsLine) {
  EXPECT_THAT(failureOf([] { registered("codex", "a = 1\n[broken\n"); }), HasSubstr("line 2"));
}

TEST(Registration, TomlInlineTableIsNotTornApart) {
  const std::string existing = "[mcp_servers]\nparaview = { command = \"/old\", args = [] }\n";
  EXPECT_THAT(failureOf([&] { registered("codex", existing); }), HasSubstr("not a table of its own"));
}

TEST(Registration, TomlKeepsItsOtherTablesAndKeys) {
  const std::string existing =
      "# mine\n[mcp_servers.paraview]\nargs = []\ncommand = \"old\"\n[other]\ncommand = \"x\"\n";
  EXPECT_EQ(registered("codex", existing, {"/new \"one\""}), replaced(existing, "old", "/new \\\"one\\\""));
}

TEST(Registration, TomlVariablesJoinThoseOfTheUser) {
  const std::string existing = "[mcp_servers.paraview]\ncommand = \"/new\"\n[mcp_servers.paraview.env]\nMINE = \"1\"\n";
  EXPECT_EQ(registered("codex", existing, {"/new", {}, {{"OURS", "2"}}}),
            replaced(existing, "MINE", "OURS = \"2\"\nMINE"));
}

TEST(Registration, JsonKeepsCommentsTrailingCommasAndLineEnds) {
  const std::string before =
      "\xEF\xBB\xBF// Zed {\r\n{\r\n  \"url\": \"http://a/*\", /* } */\r\n  \"context_servers\": {";
  const std::string after = "\r\n    \"other\": {\"command\": \"x\",},\r\n  },\r\n}\r\n";
  const std::string added = "\r\n    \"paraview\": {\r\n      \"command\": \"/new\",\r\n      \"args\": []\r\n    },";
  EXPECT_EQ(registered("zed", before + after), before + added + after);
}

TEST(Registration, JsonEntryIsBroughtUpToDateInPlace) {
  const std::string first = registered("gemini", R"({"a": {"mcpServers": {"paraview": {}}}})", {"/old"});
  EXPECT_EQ(registered("gemini", first), replaced(first, "/old", "/new"));
}

TEST(Registration, JsonOfAnotherShapeIsRefused) {
  for (const char* existing : {"[]", R"({"mcpServers": []})", R"({"mcpServers": {"paraview": 1}})", "{"})
    EXPECT_THROW(registered("cursor", existing), std::invalid_argument) << existing;
}

} // namespace

} // namespace pvmcp
