#include "cases/CasePaths.h"
#include "cases/StudyOutput.h"
#include "tests/unit/Support.h"

namespace pvmcp {
namespace {

TEST(CasePaths, AreListedAsPeopleCount) {
  const ScratchFolder folder;
  for (const char* name : {"a10.vtu", "a9.vtu", "notes.txt"})
    writeFile(folder / name, "");
  EXPECT_EQ(expandPattern((folder / "a*.vtu").string()),
            (Strings{(folder / "a9.vtu").string(), (folder / "a10.vtu").string()}));
}

TEST(CasePaths, OfOneFileNameGoByTheirFolders) {
  Study study;
  addCases(study, {"/runs/a/flow.vtu", "/runs/b/flow.vtu"});
  EXPECT_EQ(study.cases.at(0).name + study.cases.at(1).name, "ab");
}

TEST(StudyTable, KeepsANameThatLooksLikeAFormulaOrANumberAsText) {
  EXPECT_EQ(tableOf({{{"=1+1"}}, {{"007"}}, {{"a,b"}}}, {}), "case,status,note\n'=1+1,ok,\n'007,ok,\n\"a,b\",ok,\n");
}

TEST(StudyTable, HasAColumnWithTheUnitForEachComponent) {
  EXPECT_EQ(tableOf({{{"a"}, CaseStatus::Ok, {{"F", {1, 2, 3}}}}}, {{"F", {}, "N"}}),
            "case,F_x [N],F_y [N],F_z [N],status,note\na,1,2,3,ok,\n");
}

} // namespace
} // namespace pvmcp
