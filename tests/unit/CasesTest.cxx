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

TEST(StudyTable, HidesNoColumnBehindAnother) {
  EXPECT_EQ(
      tableOf({{{"a"}, CaseStatus::Ok, {{"status", 1}, {"F", {1, 2}}, {"F_0", 3}}}}, {{"status"}, {"F"}, {"F_0"}}),
      "case,status (2),F_0,F_1,F_0 (2),status,note\na,1,1,2,3,ok,\n");
}

std::vector<CaseReport> casesWith(const JsonValue& settingsByName) {
  std::vector<CaseReport> cases;
  for (const auto& [name, settings] : settingsByName.items())
    cases.emplace_back(CaseReport{{name}}).settings = settings;
  return cases;
}

TEST(StudyInputs, ComeFromTheNamesWhereNoSettingDiffersAndOrderTheCases) {
  const JsonValue none = JsonValue::object();
  std::vector<CaseReport> cases = casesWith({{"aoa_10", none}, {"aoa_-2.5", none}, {"aoa_05", none}});
  EXPECT_EQ(findInputs(cases).input, "aoa");
  EXPECT_EQ(tableOf(cases, {}), "case,aoa,status,note\naoa_-2.5,-2.5,ok,\naoa_05,5,ok,\naoa_10,10,ok,\n");
}

TEST(StudyInputs, OfAGridAreNoSweep) {
  std::vector<CaseReport> cases = casesWith({{"a", {{"U", 1}, {"nu", 1}}},
                                             {"b", {{"U", 1}, {"nu", 2}}},
                                             {"c", {{"U", 2}, {"nu", 1}}},
                                             {"d", {{"U", 2}, {"nu", 2}}}});
  EXPECT_EQ(findInputs(cases).input, "");
  EXPECT_EQ(cases[3].inputs, (JsonValue{{"U", 2}, {"nu", 2}}));
}

TEST(StudyInputs, ThatAreVariedOneAtATimeAreNoMistake) {
  std::vector<CaseReport> cases =
      casesWith({{"base", {{"U", 1}, {"nu", 1}}}, {"fast", {{"U", 2}, {"nu", 1}}}, {"thick", {{"U", 1}, {"nu", 2}}}});
  findInputs(cases);
  EXPECT_TRUE(linesNeedingAttention(cases).empty());
}

TEST(Uncertainty, DecidesTheDigitsOfItsValue) {
  const auto shown = [](double value, double error) {
    NamedResult result{"x", value};
    result.uncertainty = error;
    return valueInWords(result);
  };
  EXPECT_EQ(shown(5.5712, 0.0312), "5.57 ± 0.03");
  EXPECT_EQ(shown(5.5712, 0.0123), "5.571 ± 0.012");
  EXPECT_EQ(shown(12345, 670), "12300 ± 700");
  EXPECT_EQ(shown(1.10836e-4, 4e-7), "(1.108 ± 0.004)e-4");
}

} // namespace
} // namespace pvmcp
