#include "history/files/FileVersions.h"
#include "history/Retention.h"
#include "history/files/FileRestorer.h"
#include "history/files/Pieces.h"
#include "tests/unit/Support.h"

namespace pvmcp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class FileVersionsTest : public testing::Test {
protected:
  JsonValue step(int id, const std::function<void(FileVersions&)>& action) {
    FileVersions files(history.database(), StepId{id}, {2, megabytes});
    action(files);
    return files.finish();
  }

  JsonValue write(int id, const fs::path& file, const std::string& text) {
    return step(id, [&](FileVersions& files) {
      files.willWrite(file);
      writeFile(file, text);
    });
  }

  void rename(int id, const fs::path& from, const fs::path& to) {
    step(id, [&](FileVersions& files) {
      files.willRename(from, to);
      fs::rename(from, to);
    });
  }

  /// Gives what it left alone.
  std::string undo(int id, const std::vector<int>& newestFirst) {
    std::vector<FileMove> moves;
    moves.reserve(newestFirst.size());
    for (const int other : newestFirst)
      moves.push_back({StepId{other}, Direction::Backward});
    JsonValue skipped;
    step(id, [&](FileVersions& files) { skipped = putFilesBack(files, moves); });
    return skipped.empty() ? "" : dump(skipped);
  }

  /// Too large for the database, and within the limit.
  fs::path makeHuge(const std::string& name) {
    megabytes = 100;
    writeFile(folder / name, "");
    fs::resize_file(folder / name, 65U << 20U);
    return folder / name;
  }

  std::int64_t megabytes = 1;
  ScratchFolder folder;
  History history{folder / "home"};
  const fs::path file = folder / "out.txt";
  const std::string large = std::string(2U << 20U, 'x');
};

TEST_F(FileVersionsTest, OnlyTheNewestVersionsAreKept) {
  for (int id = 1; id <= 4; ++id)
    write(id, file, std::to_string(id));
  EXPECT_THAT(undo(5, {4, 3, 2}), HasSubstr("not kept"));
  EXPECT_EQ(undo(6, {4, 3}), "");
  EXPECT_EQ(readFile(file), "2");
}

TEST_F(FileVersionsTest, FileAboveTheLimitIsListedButNotKept) {
  writeFile(file, large);
  EXPECT_EQ(write(1, file, "small")[0]["kept"], false);
}

TEST_F(FileVersionsTest, RetentionKeepsTheNewestCopiesOfLargeFiles) {
  for (const int id : {1, 2}) {
    const fs::path big = makeHuge(std::to_string(id));
    EXPECT_EQ(write(id, big, "small")[0]["kept"], true);
  }
  applyRetention(history, {0, 100});
  EXPECT_THAT(undo(3, {1}), HasSubstr("not kept"));
  EXPECT_EQ(undo(4, {2}), "");
  EXPECT_EQ(fs::file_size(folder / "2"), 65U << 20U);
}

TEST_F(FileVersionsTest, RetentionSparesAllCopiesOfTheLastStep) {
  step(1, [both = std::array{makeHuge("a"), makeHuge("b")}](FileVersions& files) {
    for (const fs::path& big : both) {
      files.willWrite(big);
      writeFile(big, "small");
    }
  });
  applyRetention(history, {0, 100});
  EXPECT_EQ(undo(2, {1}), "");
}

TEST_F(FileVersionsTest, CopyOfARenamedFileComesBackUnderItsOldName) {
  fs::create_directories(folder / "run");
  const fs::path big = makeHuge("run/big");
  rename(1, folder / "run", folder / "old");
  write(2, folder / "old/big", "small");
  EXPECT_EQ(undo(3, {2, 1}), "");
  EXPECT_EQ(fs::file_size(big), 65U << 20U);
}

TEST_F(FileVersionsTest, FileWhoseCopyFailsIsListedAsNotKept) {
  writeFile(largeCopyOf(history.database()).parent_path(), "This is in the way of the folder.");
  EXPECT_EQ(write(1, makeHuge("big"), "small")[0]["kept"], false);
}

TEST_F(FileVersionsTest, LargeFileIsRenamedBack) {
  writeFile(file, large);
  rename(1, file, folder / "moved");
  EXPECT_EQ(undo(2, {1}), "");
  EXPECT_EQ(readFile(file), large);
  EXPECT_EQ(undo(3, {2}), "");
  EXPECT_EQ(readFile(folder / "moved"), large);
}

TEST_F(FileVersionsTest, RenamedFolderComesBackAfterALaterStepChangedIt) {
  fs::create_directories(folder / "a/deep");
  writeFile(folder / "a/deep/one", "1");
  writeFile(folder / "a/two", "2");
  rename(1, folder / "a", folder / "b");
  write(2, folder / "b/two", "changed");
  EXPECT_EQ(undo(3, {2, 1}), "");
  EXPECT_EQ(readFile(folder / "a/deep/one") + readFile(folder / "a/two"), "12");
  EXPECT_FALSE(fs::exists(folder / "b"));
}

TEST_F(FileVersionsTest, RenamedFileStaysIfItsOldPlaceIsTaken) {
  fs::create_directories(folder / "a");
  writeFile(folder / "a/one", "1");
  rename(1, folder / "a", folder / "b");
  fs::create_directories(folder / "a");
  writeFile(folder / "a/one", "someone else's");
  EXPECT_THAT(undo(2, {1}), HasSubstr("only copy"));
  EXPECT_EQ(readFile(folder / "b/one"), "1");
}

TEST(Pieces, AreFollowedThroughNestedFiles) {
  const ScratchFolder folder;
  writeFile(folder / "all.pvd", R"(<VTKFile><Collection><DataSet file="t0.pvtu"/></Collection></VTKFile>)");
  writeFile(folder / "t0.pvtu",
            R"(<VTKFile><PUnstructuredGrid><Piece Source="t0/0.vtu"/></PUnstructuredGrid></VTKFile>)");
  EXPECT_THAT(piecesOf(folder / "all.pvd"), ElementsAre(folder / "t0/0.vtu", folder / "t0.pvtu"));
}

TEST(Pieces, OfAnEnSightCaseMatchItsStars) {
  const ScratchFolder folder;
  writeFile(folder / "run.case", "GEOMETRY\nmodel: run.geo\nVARIABLE\nscalar per node: 1 p run.p**\n");
  for (const char* name : {"run.geo", "run.p01", "run.log"})
    writeFile(folder / name, "");
  EXPECT_THAT(piecesOf(folder / "run.case"), ElementsAre(folder / "run.geo", folder / "run.p01"));
}

} // namespace
} // namespace pvmcp
