#include "server/mcp/ClientQuirks.h"
#include "server/mcp/Tools.h"
#include "tests/unit/Support.h"

namespace pvmcp {
namespace {

/// All that a server says to these lines. Its one tool echoes, or with "wait" runs until it is cancelled.
std::vector<JsonValue> converse(const Strings& lines) {
  std::vector<JsonValue> said;
  const Tool echo{{{"name", "echo"}}, [](ToolCall& call) {
                    while (call.arguments.contains("wait") && !call.isCancelled)
                      std::this_thread::yield();
                    return textResult(call.client + call.arguments.at("text").get<std::string>());
                  }};
  {
    McpServer server(
        {{echo}, "Be brief.", {{"resources/read", [](const JsonValue&) -> JsonValue { throw NotFound("gone"); }}}},
        [&](const std::string& line) { said.push_back(JsonValue::parse(line)); });
    for (const std::string& line : lines)
      server.receive(line);
  }
  return said;
}

std::string request(const JsonValue& id, const std::string& method, const JsonValue& params = JsonValue::object()) {
  return dump({{"jsonrpc", "2.0"}, {"id", id}, {"method", method}, {"params", params}});
}

std::string initialize(const char* version) {
  return request(0, "initialize", {{"protocolVersion", version}, {"clientInfo", {{"name", "me"}}}});
}

JsonValue stateless(const char* version) {
  return {{"_meta",
           {{"io.modelcontextprotocol/protocolVersion", version},
            {"io.modelcontextprotocol/clientCapabilities", JsonValue::object()}}}};
}

TEST(McpServer, HandshakeEra) {
  const auto said = converse({initialize("2024-11-05"), initialize("1999"),
                              request("a", "tools/call", {{"name", "echo"}, {"arguments", {{"text", "!"}}}})});
  EXPECT_EQ(said.at(0)["id"], 0);
  EXPECT_EQ(said.at(0)["result"]["protocolVersion"], "2024-11-05");
  EXPECT_EQ(said.at(1)["result"]["protocolVersion"], "2025-11-25");
  EXPECT_EQ(said.at(2)["result"], textResult("me!"));
}

TEST(McpServer, StatelessEra) {
  const auto said =
      converse({request(1, "server/discover", stateless("2026-07-28")),
                request(2, "tools/list", stateless("2026-07-28")), request(3, "tools/list", stateless("2099-01-01"))});
  for (const std::size_t i : {0U, 1U})
    for (const char* field : {"resultType", "ttlMs", "cacheScope"})
      EXPECT_TRUE(said.at(i)["result"].contains(field));
  EXPECT_EQ(said.at(2)["error"]["code"], -32022);
  EXPECT_EQ(said.at(2)["error"]["data"]["supported"], said.at(0)["result"]["supportedVersions"]);
}

TEST(McpServer, StatelessRequestMustNameItsVersionAndCapabilities) {
  for (const char* key : {"io.modelcontextprotocol/protocolVersion", "io.modelcontextprotocol/clientCapabilities"}) {
    JsonValue params = stateless("2026-07-28");
    params["_meta"].erase(key);
    EXPECT_EQ(converse({request(1, "tools/list", params)}).at(0)["error"]["code"], -32602) << key;
  }
}

TEST(McpServer, StatelessCallInheritsNoIdentity) {
  JsonValue nameless = stateless("2026-07-28");
  nameless.update({{"name", "echo"}, {"arguments", {{"text", ""}}}});
  JsonValue named = nameless;
  named["_meta"]["io.modelcontextprotocol/clientInfo"] = {{"name", "other"}};
  const auto said =
      converse({initialize("2025-11-25"), request(1, "tools/call", named), request(2, "tools/call", nameless)});
  EXPECT_EQ(said.at(1)["result"]["content"][0]["text"], "other");
  EXPECT_EQ(said.at(2)["result"]["content"][0]["text"], "mcp");
}

TEST(McpServer, ErrorForAnUnusableIdHasNone) {
  for (const JsonValue& error : converse({"{", "[]", request(nullptr, "ping"), request(1.5, "ping")}))
    EXPECT_TRUE(error.contains("error") && !error.contains("id")) << error;
}

TEST(McpServer, MissingResourceGetsTheCodeOfItsEra) {
  const auto said = converse({request(1, "resources/read"), request(2, "resources/read", stateless("2026-07-28"))});
  EXPECT_EQ(said.at(0)["error"]["code"], -32002);
  EXPECT_EQ(said.at(1)["error"]["code"], -32602);
}

TEST(McpServer, BatchesBelongToOneVersion) {
  const std::string batch = "[" + request(1, "tools/call", {{"name", "echo"}}) + R"(,{"jsonrpc":"2.0","method":"x"},)" +
                            request(2, "ping") + "]";
  EXPECT_EQ(converse({initialize("2025-03-26"), batch}).at(1).size(), 2U);
  EXPECT_EQ(converse({initialize("2025-06-18"), batch}).at(1)["error"]["code"], -32600);
}

TEST(McpServer, FaultsGetTheirCodesAndCancelledCallsNoResponse) {
  const auto said = converse({"{", "7", request(1, "nope"), request(2, "tools/call", {{"name", "nope"}}),
                              request(3, "tools/call", {{"name", "echo"}, {"arguments", {{"wait", 1}, {"text", ""}}}}),
                              R"({"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":3}})",
                              request(4, "tools/call", {{"name", "echo"}})});
  ASSERT_EQ(said.size(), 5U);
  EXPECT_EQ((JsonValue{said[0]["error"]["code"], said[1]["error"]["code"], said[2]["error"]["code"],
                       said[3]["error"]["code"]}),
            (JsonValue{-32700, -32600, -32601, -32602}));
  EXPECT_EQ(said[4]["result"]["isError"], true);
}

TEST(ClientQuirks, CodexGetsBoundsAndDefaultsInWords) {
  const JsonValue tool{{"inputSchema", {{"properties", {{"bins", {{"minimum", 1}, {"maximum", 9}, {"default", 3}}}}}}}};
  EXPECT_EQ(toolDefinitionFor("codex-mcp-client", tool)["inputSchema"]["properties"]["bins"]["description"],
            "(1 to 9, default 3)");
}

TEST(ClientQuirks, OnlyGeminiLosesThePicturesOfAFailedCall) {
  JsonValue result = textResult("failed", true);
  result["content"].push_back({{"type", "image"}});
  EXPECT_EQ(toolResultFor("gemini-cli-mcp-client", result), textResult("failed", true));
  EXPECT_EQ(toolResultFor("other", result), result);
}

TEST(Tools, FitTheHostsLimits) {
  ParaViewLinks links({});
  JsonValue definitions;
  for (const Tool& tool : makeTools(links, false)) {
    EXPECT_EQ(tool.definition["annotations"].size(), 4U);
    EXPECT_LT(dump(toolDefinitionFor("codex", tool.definition)).size(), 5000U); // Beyond it, Codex drops descriptions.
    definitions.push_back(tool.definition);
  }
  EXPECT_LE(definitions.size(), 17U);
  EXPECT_LE(dump(definitions).size(), 15'000U);
  EXPECT_LT(makeInstructions(false).size(), 2000U);
}

} // namespace
} // namespace pvmcp
