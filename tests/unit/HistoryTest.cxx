#include "history/Compression.h"
#include "history/Recipes.h"
#include "history/Retention.h"
#include "history/Schema.h"
#include "history/StepSearch.h"
#include "history/export/Bundle.h"
#include "history/export/Export.h"
#include "tests/unit/Support.h"

#include <random>
#include <thread>

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace pvmcp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class HistoryTest : public testing::Test {
protected:
  std::size_t count(const std::string& table) {
    return static_cast<std::size_t>(history.database().integer("SELECT count(*) FROM " + table));
  }

  ScratchFolder folder;
  History history{folder / "home"};
  RecordingId recording = history.beginRecording("5.13.2");
};

TEST_F(HistoryTest, StatesSurviveLongChainsAndDeletions) {
  std::mt19937 random(1);
  Radii radii;
  std::map<StepId, Hash> expected;
  for (int i = 0; i < 400; ++i) {
    const ScenePtr before = spheres(radii);
    if (random() % 4 == 0)
      radii.erase(static_cast<int>(random() % 20));
    else
      radii[static_cast<int>(random() % 20)] = i;
    expected[addStep(history, recording, "", before, spheres(radii)).id] = spheres(radii)->id();
  }
  for (const int number : {1, 2, 3, 200, 201, 400}) {
    const StepId id{number};
    deleteStep(history, id);
    expected.erase(id);
  }
  History reader(folder / "home");
  for (const auto& [id, state] : expected)
    ASSERT_EQ(reader.snapshots().load(reader.step(id).after).id(), state);
  EXPECT_EQ(reader.line(reader.headOf(recording)).size(), expected.size());
}

TEST_F(HistoryTest, SearchTakesWildcardsAsText) {
  addStep(history, recording, "a_b = '100%'", nullptr, nullptr);
  addStep(history, recording, "aXb = '100'", nullptr, nullptr);
  for (const char* text : {"A_B", "100%", "% a_"})
    EXPECT_EQ(history.outline(recording, {text}).size(), 1U) << text;
  EXPECT_TRUE(history.outline(recording, {"'; DROP TABLE steps --"}).empty());
}

TEST_F(HistoryTest, RetentionSparesBookmarksAndLiveRecordings) {
  addStep(history, recording, "old", spheres({{1, 1}}), spheres({{1, 2}}));
  const Step kept = addStep(history, recording, "marked", spheres({{1, 2}}), spheres({{1, 3}}));
  history.bookmark(kept.id, true, "");
  const Step live = addStep(history, history.beginRecording("5.13.2"), "live", nullptr, nullptr);
  applyRetention(history, {30, 0});
  EXPECT_EQ(count("steps"), 3U);
  applyRetention(history, {30, 0}, RecordingId::None, nowMs() + 31LL * 86'400'000);
  EXPECT_THAT(history.line(kept.id), ElementsAre(kept.id));
  EXPECT_TRUE(history.find(live.id));
  EXPECT_EQ(count("states"), 2U);
  EXPECT_EQ(History(folder / "home").snapshots().load(kept.before).id(), spheres({{1, 2}})->id());
}

TEST_F(HistoryTest, RetentionBySizeTakesTheOldest) {
  for (int i = 0; i < 4; ++i) {
    addStep(history, recording, std::string(350'000, 'x'), nullptr, nullptr);
    recording = history.beginRecording("5.13.2");
  }
  applyRetention(history, {0, 2});
  EXPECT_EQ(history.outline(RecordingId::None).front().id, StepId{3});
  EXPECT_LT(fs::file_size(folder / "home/history.db"), 2U << 20U);
  EXPECT_EQ(addStep(history, recording, "", nullptr, nullptr).id, StepId{5});
}

TEST_F(HistoryTest, DamagedRecordIsNoticed) {
  const Step step = addStep(history, recording, "", spheres({{1, 1}}), nullptr);
  history.database().run("UPDATE records SET data = ?", Blob{pack("{}")});
  EXPECT_THAT(failureOf([&] { History(folder / "home").snapshots().load(step.before); }), HasSubstr("damaged"));
}

TEST_F(HistoryTest, RetentionTrimsARecordingThatStaysOpen) {
  for (int i = 0; i < 1010; ++i)
    addStep(history, recording, "", nullptr, nullptr);
  EXPECT_FALSE(applyRetention(history, {30, 0}, recording));
  EXPECT_TRUE(applyRetention(history, {30, 0}, recording, nowMs() + 31 * kMsPerDay));
  EXPECT_EQ(history.line(history.headOf(recording)).size(), 1000U);
}

#ifndef _WIN32 // There, an open file cannot be deleted.
TEST_F(HistoryTest, DeletedFolderIsWrittenAgain) {
  const Step step = addStep(history, recording, "kept", spheres({{1, 1}}), nullptr);
  fs::remove_all(folder / "home");
  EXPECT_THAT(history.rescueIfDeleted(), HasSubstr("written again"));
  History reader(folder / "home");
  EXPECT_EQ(reader.step(step.id).code, "kept");
  EXPECT_TRUE(reader.isLive(recording));
}

TEST_F(HistoryTest, RescueSparesAHistoryThatHasTakenItsPlace) {
  addStep(history, recording, "first", nullptr, nullptr);
  fs::remove_all(folder / "home");
  History other(folder / "home");
  addStep(other, other.beginRecording("5.13.2"), "second", nullptr, nullptr);
  history.rescueIfDeleted();
  EXPECT_EQ(History(folder / "home").step(StepId{1}).code, "second");
  EXPECT_EQ(History(history.database().path().parent_path()).step(StepId{1}).code, "first");
}
#endif

TEST(Bundle, PathThatLeavesItsFolderIsRefused) {
  const ScratchFolder folder;
  const std::string packed = pack(R"({"recording": {"started_ms": 1, "paraview": "6"}, "states": [], "steps": [],
                                      "files": [{"path": "/a", "content": {"a/../../outside": ""}}]})");
  writeFile(folder / "b", fmt::format("paraview-mcp-bundle 1 {}\n{}", hashOf(packed), packed));
  History history("");
  EXPECT_THAT(failureOf([&] { importBundle(history, folder / "b"); }), HasSubstr("leaves its folder"));
}

TEST(SharedHome, IsToldFromTheMounts) {
  const std::string mounts = "/dev/sda / ext4 rw 0 0\nnas:/h /home nfs4 rw,local_lock=none 0 0\n"
                             "/dev/sdb /home/me/fast\\040disk xfs rw 0 0\nmgs:/s /scratch lustre rw,localflock 0 0\n";
  EXPECT_EQ(platform::sharingOf("/home/me/.local", mounts), platform::Sharing::Network);
  EXPECT_EQ(platform::sharingOf("/home/me/fast disk/a", mounts), platform::Sharing::ThisMachine);
  EXPECT_EQ(platform::sharingOf("/homely", mounts), platform::Sharing::ThisMachine);
  EXPECT_EQ(platform::sharingOf("/scratch/me", mounts), platform::Sharing::NetworkWithoutLocks);
}

TEST(SharedHome, KeepsItsStepsAndGivesUpTheWriteAheadLog) {
  const ScratchFolder folder;
  {
    History local(folder / "home");
    addStep(local, local.beginRecording("5.13.2"), "kept", nullptr, nullptr);
  }
  setVariable("PARAVIEW_MCP_SHARED_HOME", "yes");
  History shared(folder / "home");
  setVariable("PARAVIEW_MCP_SHARED_HOME", "");
  addStep(shared, shared.beginRecording("5.13.2"), "", nullptr, nullptr);
  EXPECT_EQ(shared.step(StepId{1}).code, "kept");
  EXPECT_FALSE(fs::exists(folder / "home/history.db-shm"));
}

TEST(SharedHome, WithoutLocksGivesEachFurtherMachineItsOwnHistory) {
  const ScratchFolder folder;
  setVariable("PARAVIEW_MCP_SHARED_HOME", "without-locks");
  EXPECT_EQ(History::folderIn(folder / "home"), folder / "home");
  fs::rename(folder / "home/owner" / platform::hostName(), folder / "home/owner/another");
  EXPECT_EQ(History::folderIn(folder / "home"), folder / "home/machines" / platform::hostName());
  setVariable("PARAVIEW_MCP_SHARED_HOME", "");
}

#ifndef _WIN32 // It forks.
TEST(History, KillsLoseNoAcknowledgedStep) {
  const ScratchFolder folder;
  std::mt19937 random(2);
  std::vector<StepId> acknowledged;
  for (int round = 0; round < 100; ++round) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const pid_t writer = fork();
    if (writer == 0) {
      History history(folder / "home");
      const RecordingId recording = history.beginRecording("5.13.2");
      for (int i = 0;; ++i) {
        const StepId id = addStep(history, recording, "step", spheres({{round, i}}), spheres({{round, i + 1}})).id;
        if (write(ends[1], &id, sizeof id) < 0)
          _exit(1);
      }
    }
    close(ends[1]);
    StepId id = StepId::None;
    if (round % 2 == 1 && read(ends[0], &id, sizeof id) > 0) // Half of them surely get as far as writing.
      acknowledged.push_back(id);
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 15'000));
    kill(writer, SIGKILL);
    waitpid(writer, nullptr, 0);
    while (read(ends[0], &id, sizeof id) > 0)
      acknowledged.push_back(id);
    close(ends[0]);
  }
  History history(folder / "home");
  EXPECT_NE(history.closeAbandonedRecordings(), StepId::None);
  EXPECT_GE(acknowledged.size(), 50U);
  for (const StepId id : acknowledged) {
    ASSERT_EQ(history.step(id).status, StepStatus::Ok);
    ASSERT_TRUE(history.snapshots().load(history.step(id).after));
  }
  for (const StepOutline& step : history.outline(RecordingId::None, {"", "", "", true}))
    EXPECT_EQ(history.step(step.id).status, StepStatus::Crashed);
}
#endif

TEST(History, IndexFindsWhatReadingFindsAlsoAfterARenaming) {
  History history("");
  const RecordingId recording = history.beginRecording("6.0");
  for (int i = 0; i < 1100; ++i) {
    Step step;
    step.recording = recording;
    step.code = fmt::format("value_{} = 'Größe {}%'", i, i % 7);
    history.begin(step, {});
    history.finish(step, {});
  }
  const auto counts = [&] {
    std::vector<std::size_t> found;
    for (const char* text : {"VALUE_1", "größe 3%", "e_1 5", "renamed", "\"", "nowhere"})
      found.push_back(history.outline(RecordingId::None, {text}).size());
    return found;
  };
  std::vector<std::size_t> expected = counts();
  while (extendSearchIndex(history.database()))
    continue;
  history.rename(StepId{3}, "Renamed");
  expected[3] = 1;
  EXPECT_EQ(history.database().integer("SELECT up_to FROM indexed"), 100);
  EXPECT_EQ(counts(), expected);
}

TEST(History, EveryReleasedFormatOpensWhole) {
  for (int format = 1; format <= kFormatVersion; ++format) {
    const ScratchFolder folder;
    const fs::path fixture = fs::path(PVMCP_FIXTURES) / ("format-" + std::to_string(format));
    Database(folder / "history.db").runScript(readFile(fixture / "history.sql"));
    History history(folder / "");
    const Step step = history.step(StepId{2});
    EXPECT_EQ(step.note, "The radius that we chose");
    EXPECT_TRUE(startsWith(history.picture(step.picture), "\xFF\xD8"));
    EXPECT_EQ(
        describeChanges({*history.snapshots().load(step.before).scene(), *history.snapshots().load(step.after).scene()})
            .at(0)
            .text,
        "Sphere1.Radius 0.5 → 2");
    EXPECT_THAT(history.line(history.headOf(RecordingId{1})), ElementsAre(StepId{1}, StepId{2}));
    EXPECT_EQ(RecipeBook(history.database()).get("Ball").parameters.size(), 1U);
    EXPECT_THAT(exportHistory(history, {"pvsm"}).content, HasSubstr("SphereSource"));
  }
}

TEST(Recipes, ParametersReplaceWholeLiteralsAndAreChecked) {
  const JsonValue parameters = JsonValue::parse(
      R"([{"name": "level", "kind": "value", "default": 5}, {"name": "array", "kind": "array", "default": "T"}])");
  EXPECT_EQ(parameterised("f(5.0, 55, x5, 'T', 'T5')  # 5", parameters), "f(level, 55, x5, array, 'T5')  # 5");
  const Recipe recipe = recipeFromJson({{"name", "r"}, {"code", "1"}, {"parameters", parameters}, {"verified", true}});
  EXPECT_FALSE(recipe.verified);
  EXPECT_EQ(bindArguments(recipe, {{"level", 6}}), (JsonValue{{"level", 6}, {"array", "T"}}));
  EXPECT_THAT(failureOf([&] { bindArguments(recipe, {{"levle", 6}}); }), HasSubstr("it takes: level, array"));
  EXPECT_THAT(failureOf([&] { bindArguments(recipe, {{"array", 6}}); }), HasSubstr("as a string"));
  EXPECT_THAT(failureOf([] {
                recipeFromJson(JsonValue::parse(R"({"name": "r", "code": "1", "parameters": [{"name": "a;b"}]})"));
              }),
              HasSubstr("not a Python name"));
}

} // namespace
} // namespace pvmcp
