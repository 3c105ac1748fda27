#include "cases/CaseLiterals.h"
#include "cases/CasePaths.h"
#include "cases/StudyOutput.h"
#include "tests/unit/Support.h"

namespace pvmcp {
namespace {

std::string forAnyCase(const std::string& code, const std::string& path = "/runs/run_07", bool isFolder = true) {
  return withCaseVariable(code, {path, isFolder, "/work", {plainPath("/runs/run_07/mesh.stl")}}, "CASE");
}

TEST(CaseLiterals, ReplaceTheOriginalsFolder) {
  EXPECT_EQ(forAnyCase("open('/runs/run_07/U.json')"), "open(f'{CASE}/U.json')");
}

TEST(CaseLiterals, LeaveAFolderWhoseNameOnlyStartsAlike) {
  EXPECT_EQ(forAnyCase("open('/runs/run_070/U.json')"), "open('/runs/run_070/U.json')");
}

TEST(CaseLiterals, LeaveASharedFile) {
  EXPECT_EQ(forAnyCase("open('/runs/run_07/mesh.stl')"), "open('/runs/run_07/mesh.stl')");
}

TEST(CaseLiterals, KeepBracesAsText) {
  EXPECT_EQ(forAnyCase("'run_07 {x}'"), "f'{CASE.name} {{x}}'");
}

TEST(CaseLiterals, FollowASideFileThatIsNamedAfterTheCase) {
  EXPECT_EQ(forAnyCase("'/runs/a1.json'", "/runs/a1.vtu", false), "f'{CASE.parent}/{CASE.stem}.json'");
}

TEST(CaseLiterals, FollowTheInputThatASolverNamedItsOutputAfter) {
  EXPECT_EQ(forAnyCase("\"/runs/sim-1.i\"", "/runs/sim-1_out.e", false),
            "f\"{CASE.parent}/{CASE.stem.rpartition('_')[0]}.i\"");
}

TEST(CaseLiterals, KeepAQuoteInACasesPathAsText) {
  EXPECT_EQ(withCaseAtTop("CASE = Path(\"a\")\nx", "\"); boom(\""), "CASE = Path(\"\\\"); boom(\\\"\")\nx");
}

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
