#include "server/cli/QtSettings.h"
#include "tests/unit/Support.h"

#include <thread>

namespace pvmcp {
namespace {

class PlatformTest : public testing::Test {
protected:
  platform::Process& start(const std::string& task, const std::string& argument) {
    const fs::path helper = platform::ownBinary().parent_path() / platform::programFileName("unit-helper");
    return process.emplace(Strings{helper.string(), task, argument},
                           platform::Process::Options{{{"PVMCP_ECHOED", "größe"}}, {}, {}, true});
  }

  bool isSoonReleased() const {
    for (int waits = 0; waits < 3000 && platform::ProcessLock::isHeld(lockFile); ++waits)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    return !platform::ProcessLock::isHeld(lockFile);
  }

  ScratchFolder folder;
  fs::path lockFile = folder / "josé 测试.live";
  std::optional<platform::Process> process;
};

TEST_F(PlatformTest, ArgumentsVariablesAndBytesReachAProgramUnchanged) {
  const std::string argument = R"(测 "a\" b\)";
  start("echo", argument).send("\x1A\r\n");
  EXPECT_EQ(process->receiveLine(), argument + "|größe|\x1A\r");
  EXPECT_EQ(process->wait(std::chrono::seconds(30)), 7);
}

TEST_F(PlatformTest, LockIsHeldForAsLongAsItsProcessLives) {
  ASSERT_EQ(start("lock", lockFile.string()).receiveLine(), "ready");
  EXPECT_TRUE(platform::ProcessLock::isHeld(lockFile));
  process.reset();
  EXPECT_TRUE(isSoonReleased());
}

TEST_F(PlatformTest, ProgramEndsWithAParentThatRunsNoDestructor) {
  EXPECT_EQ(start("abandon", lockFile.string()).receiveLine(), "ready");
  EXPECT_TRUE(isSoonReleased());
}

TEST_F(PlatformTest, MissingProgramIsNamed) {
  EXPECT_THAT(failureOf([] { const platform::Process missing({"no-such-program"}, {}); }),
              testing::HasSubstr("no-such-program"));
}

TEST_F(PlatformTest, PrivateFileIsReplacedInOneMove) {
  writePrivateFile(lockFile, "old");
  writePrivateFile(lockFile, "new\r\n");
  EXPECT_EQ(readFile(lockFile), "new\r\n");
  EXPECT_EQ(std::distance(fs::directory_iterator(lockFile.parent_path()), {}), 1);
}

TEST(QtSettings, AreWrittenInAsciiThatBothVersionsRead) {
  EXPECT_EQ(withQtSetting("", "S", "L:/josé/测", "é1 \"😀\""), "[S]\n"
                                                              R"(L%3A\jos%E9\%U6D4B="\xe9\x31 \"\xd83d\xde00\"")"
                                                              "\n");
}

TEST(QtSettings, AreReadAsEitherVersionWritesThem) {
  for (const std::string value : {R"("\xe9\x31\n")", R"("é1\n")"})
    EXPECT_EQ(qtSetting("[A]\r\nk=no\r\n[S]\r\nk=" + value + "\r\n", "S", "k"), "é1\n");
}

} // namespace

} // namespace pvmcp
