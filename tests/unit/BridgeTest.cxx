#include "bridge/socket/RetryGuard.h"
#include "bridge/wire/WireClient.h"
#include "history/export/Export.h"
#include "tests/unit/BridgeFixture.h"

#include <asio.hpp>

namespace pvmcp {
namespace {

using testing::HasSubstr;

class BridgeTest : public BridgeFixture {
protected:
  /// All that comes back for these bytes, until the connection closes.
  std::string exchange(const std::string& bytes) {
    asio::io_context context;
    asio::ip::tcp::socket socket(context);
    socket.connect({asio::ip::address_v4::loopback(), static_cast<unsigned short>(controller->socket()->port())});
    asio::write(socket, asio::buffer(bytes));
    std::string received;
    std::error_code closed;
    asio::read(socket, asio::dynamic_buffer(received), closed);
    return received;
  }
};

TEST_F(BridgeTest, ManyClientsEachGetTheirOwnReplies) {
  serve(4, [](int number) {
    WireClient client(runningInstances().at(0), "client", std::to_string(number));
    for (int i = 0; i < 50; ++i) {
      const std::string code = "oops" + std::to_string(number * 100 + i);
      EXPECT_EQ(client.call("execute_python", {{"code", code}})["error"], "NameError: " + code);
      EXPECT_TRUE(client.call("status").contains("queued"));
    }
  });
  EXPECT_EQ(call("get_history")["history"].size(), 200U);
}

TEST_F(BridgeTest, RefusalsCloseTheConnection) {
  const auto hello = [](int version, const char* token) {
    return encodeFrame({{"type", "hello"}, {"protocol_version", version}, {"auth_token", token}});
  };
  const std::string code = encodeFrame({{"type", "execute_python"}, {"params", {{"code", "1=1"}}}});
  EXPECT_THAT(exchange(code), HasSubstr("HANDSHAKE_REQUIRED"));
  EXPECT_THAT(exchange(hello(1, "") + code), HasSubstr("PROTOCOL_MISMATCH"));
  EXPECT_THAT(exchange(hello(2, "wrong") + hello(2, "") + code), HasSubstr("AUTH_FAILED"));
  EXPECT_THAT(exchange(hello(2, "") + "\xFF\xFF\xFF\xFF" + code), HasSubstr("over the limit"));
  EXPECT_THAT(exchange(std::string("\0\2\0\0", 4)), HasSubstr("over the limit of 65536"));
  EXPECT_FALSE(controller->queue().runNext());
}

TEST_F(BridgeTest, ClientsAndQueueAreBounded) {
  std::vector<std::unique_ptr<WireClient>> clients;
  const auto connect = [&] { clients.push_back(std::make_unique<WireClient>(runningInstances().at(0), "client", "")); };
  while (clients.size() < limits::kClients)
    connect();
  EXPECT_THAT(failureOf(connect), HasSubstr("64 clients"));
  for (std::size_t i = 0; i < limits::kQueuedCommands; ++i)
    clients[i / limits::kPendingPerClient]->send(std::to_string(i), "inspect_pipeline", nullptr);
  EXPECT_THAT(failureOf([&] { clients[0]->call("inspect_pipeline"); }), HasSubstr("read their replies first"));
  for (const auto& client : clients)
    client->call("ping");
  EXPECT_THAT(failureOf([&] { clients.back()->call("inspect_pipeline"); }), HasSubstr("queue of commands is full"));
}

TEST_F(BridgeTest, TakenPortIsGivenUpOnlyWhereAllowed) {
  RetryGuard retries;
  SocketServer::Options options;
  options.port = controller->socket()->port();
  EXPECT_THAT(failureOf([&] { SocketServer(controller->queue(), retries, options); }), HasSubstr("in use"));
  options.anyPortIfTaken = true;
  EXPECT_NE(SocketServer(controller->queue(), retries, options).port(), options.port);
}

TEST_F(BridgeTest, UndoFollowsOperationsAcrossRestores) {
  const JsonValue first = call("execute_python", {{"code", "1=1"}});
  call("execute_python", {{"code", "1=2"}});
  engine.radii[2] = 7; // By hand.
  call("restore_snapshot", {{"entry_id", first["entry_id"]}, {"when", "after"}});
  call("execute_python", {{"code", "1=3"}});
  for (const Radii& expected : std::vector<Radii>{{{1, 1}}, {{1, 2}, {2, 7}}, {{1, 2}}, {{1, 1}}, {}}) {
    call("undo");
    EXPECT_EQ(engine.radii, expected);
  }
  EXPECT_EQ(call("undo")["ok"], false);
  call("redo", {{"steps", 5}});
  EXPECT_EQ(engine.radii, (Radii{{1, 3}}));
  EXPECT_EQ(call("get_history")["history"].size(), 2U);
}

TEST_F(BridgeTest, SettingsKeepWhatTheyDoNotKnowAndDamageIsNamed) {
  writeFile(folder / "settings.json", R"({"from_the_future": 1, "port": 5})");
  const Settings loaded = loadSettings(folder / "");
  Settings changed = loaded;
  changed.agents = AgentPolicy::Paused;
  saveSettings(folder / "", loaded, changed);
  EXPECT_EQ(JsonValue::parse(readFile(folder / "settings.json")),
            (JsonValue{{"from_the_future", 1}, {"port", 5}, {"agents", "paused"}}));
  writeFile(folder / "settings.json", R"({"port": "high"})");
  EXPECT_THAT(failureOf([&] { saveSettings(folder / "", loaded, changed); }),
              HasSubstr("'port' must be a whole number"));
  EXPECT_EQ(loadSettings(fs::path(PVMCP_FIXTURES) / "format-1").retentionDays, 30);
}

TEST_F(BridgeTest, DamagedSettingsPauseAgentsAndDeleteNothing) {
  writeFile(folder / "home" / "settings.json", R"({"retention_days": 0,})");
  controller.emplace(engine, activity, BridgeController::Hooks{[] {}, [] {}, nullptr});
  EXPECT_THAT(controller->problem(), HasSubstr("settings.json"));
  EXPECT_EQ(controller->settings().agents, AgentPolicy::Paused);
  EXPECT_EQ(controller->settings().retentionDays + controller->settings().retentionMegabytes, 0);
}

TEST_F(BridgeTest, RetryAfterAStopAndAStartDoesNotRunAgain) {
  for (int round = 0; round < 2; ++round) {
    serve(1, [](int) {
      WireClient client(runningInstances().at(0), "client", "session");
      client.send("once", "execute_python", {{"code", "1=1"}});
      EXPECT_TRUE(client.receive("once", std::chrono::seconds(60)));
    });
    controller->start();
  }
  EXPECT_EQ(engine.runs, 1);
}

TEST_F(BridgeTest, EditByHandOutlastsAFailedWrite) {
  call("execute_python", {{"code", "1=1"}});
  engine.radii[2] = 7;
  Database& database = controller->history().database();
  database.runScript("CREATE TEMP TRIGGER full BEFORE UPDATE ON steps BEGIN SELECT RAISE(FAIL, 'disk full'); END");
  EXPECT_THAT(failureOf([&] { call("execute_python", {{"code", "1=2"}}); }), HasSubstr("disk full"));
  database.runScript("DROP TRIGGER full");
  call("execute_python", {{"code", "1=3"}});
  const JsonValue line = call("get_history")["history"];
  ASSERT_EQ(line.size(), 3U);
  EXPECT_EQ(line[1]["command"], kManualEdit);
}

TEST_F(BridgeTest, UndoTakesBackOneStepAfterAFullDisk) {
  call("execute_python", {{"code", "1=1"}});
  Database& database = controller->history().database();
  database.runScript("CREATE TEMP TRIGGER full BEFORE UPDATE ON steps BEGIN SELECT RAISE(FAIL, 'disk full'); END");
  const JsonValue unsaved = call("execute_python", {{"code", "1=2"}});
  database.runScript("DROP TRIGGER full");
  call("undo");
  EXPECT_EQ(engine.radii, (Radii{{1, 1}}));
  EXPECT_EQ(controller->history().step(unsaved["entry_id"]).status, StepStatus::Ok);
}

TEST_F(BridgeTest, FaultOfOursEndsTheStepAndKeepsItsEditItsOwn) {
  engine.failsOnce = true;
  EXPECT_THAT(failureOf([&] { call("execute_python", {{"code", "1=1"}}); }), HasSubstr("a fault of ours"));
  const JsonValue line = call("get_history")["history"];
  ASSERT_EQ(line.size(), 1U);
  EXPECT_EQ(line[0]["status"], "error");
  EXPECT_EQ(line[0]["changes"][0]["text"], "added Sphere1");
}

TEST_F(BridgeTest, SearchWorksAfterAFailedFirstOne) {
  engine.failsOnce = true;
  EXPECT_THAT(failureOf([&] { call("search_docs", {{"query", "clip"}}); }), HasSubstr("no catalog"));
  EXPECT_TRUE(call("search_docs", {{"query", "clip"}})["results"].is_array());
}

TEST_F(BridgeTest, WorkByHandBeforeTheFirstCommandCanBeUndone) {
  engine.radii[2] = 7;
  call("execute_python", {{"code", "1=1"}});
  call("undo", {{"steps", 2}});
  EXPECT_TRUE(engine.radii.empty());
}

TEST_F(BridgeTest, RestoreKeepsTheSceneThatItReplacesWithSnapshotsOff) {
  const JsonValue first = call("execute_python", {{"code", "1=1"}});
  Settings settings = controller->settings();
  settings.snapshots = SnapshotStrategy::Off;
  controller->changeSettings(settings);
  engine.radii[2] = 7;
  call("restore_snapshot", {{"entry_id", first["entry_id"]}});
  call("undo");
  EXPECT_EQ(engine.radii, (Radii{{1, 1}, {2, 7}}));
}

TEST_F(BridgeTest, DeletedTitleLeavesTheUndoThatQuotedIt) {
  const JsonValue step = call("execute_python", {{"code", "1=1"}, {"title", "Hush"}});
  EXPECT_THAT(textOf(call("undo"), "title"), HasSubstr("Hush"));
  call("delete_history", {{"entry_id", step["entry_id"]}});
  EXPECT_THAT(dump(call("get_history", {{"scope", "all"}})), testing::Not(HasSubstr("Hush")));
}

TEST_F(BridgeTest, ExportUpToARefusedRestoreHasTheLineThatItLeftAlone) {
  const JsonValue first = call("execute_python", {{"code", "1=1"}});
  const JsonValue second = call("execute_python", {{"code", "1=2"}});
  engine.refusesRestores = true;
  const JsonValue refused = call("restore_snapshot", {{"entry_id", first["entry_id"]}});
  const std::string record =
      exportHistory(controller->history(), {"json", RecordingId::None, refused["entry_id"]}).content;
  EXPECT_EQ(JsonValue::parse(record)["line"], (JsonValue{first["entry_id"], second["entry_id"]}));
}

TEST_F(BridgeTest, RenamedRecipeKeepsItsRecordWhileItsCodeStays) {
  call("save_recipe", {{"name", "old"}, {"code", "1=1"}});
  call("run_recipe", {{"name", "old"}});
  call("save_recipe", {{"name", "new"}, {"code", "1=1"}, {"replaces", "old"}});
  const JsonValue recipes = call("list_recipes")["recipes"];
  ASSERT_EQ(recipes.size(), 1U);
  EXPECT_EQ(recipes[0]["successes"], 1);
}

TEST_F(BridgeTest, NewRecipeDoesNotOverwriteANamesake) {
  call("save_recipe", {{"name", "taken"}, {"code", "1=1"}});
  EXPECT_THAT(failureOf([&] {
                call("save_recipe", {{"name", "taken"}, {"code", "1=2"}, {"replaces", ""}});
              }),
              HasSubstr("already"));
}

TEST(RetryGuard, RemembersThatARequestRanLongAfterItsReply) {
  RetryGuard guard;
  JsonValue last;
  const auto keep = [&](JsonValue reply) { last = std::move(reply); };
  for (int i = 0; i < 5000; ++i) {
    ASSERT_TRUE(guard.admit(std::to_string(i), keep));
    guard.complete(std::to_string(i), successReply(std::string(i < 4990 ? 1 : 1U << 20U, 'x')));
  }
  EXPECT_FALSE(guard.admit("4999", keep));
  EXPECT_EQ(last["status"], "success");
  EXPECT_FALSE(guard.admit("2000", keep));
  EXPECT_EQ(last["error"]["code"], "ALREADY_RAN");
  EXPECT_EQ(RetryGuard::keyOf({"execute_python", {}, {"client", "client"}, "1"}, false), "");
}

} // namespace
} // namespace pvmcp
