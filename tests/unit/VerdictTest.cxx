#include "cases/Verdict.h"
#include "tests/unit/Support.h"

namespace pvmcp {
namespace {

std::string native(const char* path) {
  return fs::path(path).make_preferred().string();
}

class Verdict : public testing::Test {
protected:
  Verdict() {
    study.like = native("/runs/a");
    study.cases = {{"a", native("/runs/a")}, {"b", native("/runs/b")}, {"c", native("/runs/c")}};
    study.recorded = control.results = {{"lift", 120.0, "N"}};
    control.job.subject = study.cases[0];
    control.inputs[native("/runs/a/wall.vtu")] = FileStamp();
    record.job.subject = study.cases[1];
    record.inputs[native("/runs/b/wall.vtu")] = FileStamp();
    record.results = {{"lift", 240.0, "N"}};
  }

  std::string status() const { return wordFor(judgeCase(study, record, control).status); }

  Study study;
  CaseRecord control;
  CaseRecord record;
};

TEST_F(Verdict, IsOkForACaseThatReadItsOwnDataAndGaveEachResult) {
  EXPECT_EQ(status(), "ok");
  EXPECT_EQ(judgeCase(study, record, control).results, (JsonValue{{"lift", 240.0}}));
}

TEST_F(Verdict, FailsACaseThatReadAnotherCaseAndKeepsNoneOfItsValues) {
  record.inputs[native("/runs/c/inflow.json")] = FileStamp();
  EXPECT_EQ(status(), "failed");
  EXPECT_TRUE(judgeCase(study, record, control).results.empty());
}

TEST_F(Verdict, FailsACaseThatReadNothingOfItsOwn) {
  record.inputs.clear();
  EXPECT_EQ(status(), "failed");
}

TEST_F(Verdict, DoubtsAFileThatTheOriginalReadTooUnlessItIsShared) {
  record.inputs[native("/data/speeds.csv")] = control.inputs[native("/data/speeds.csv")] = FileStamp();
  EXPECT_EQ(status(), "unchecked");
  study.shared = {native("/data")};
  EXPECT_EQ(status(), "ok");
}

TEST_F(Verdict, FailsAResultThatIsMissingNotFiniteOrInAnotherUnit) {
  for (const NamedResult& result : {NamedResult{"drag", 1.0, "N"}, {"lift", "nan", "N"}, {"lift", 240.0, "kN"}}) {
    record.results = {result};
    EXPECT_EQ(status(), "failed") << inWords(result);
  }
}

TEST_F(Verdict, LeavesOutADoubtThatTheOriginalHasUnlessItIsAboutTheRun) {
  record.caveats = control.caveats = {{"overlap", Severity::Doubt, "Cells overlap."}};
  EXPECT_EQ(status(), "ok");
  record.caveats = control.caveats = {{"not_converged", Severity::Doubt, "It still moves."}};
  EXPECT_EQ(status(), "unchecked");
}

TEST_F(Verdict, AllowsTheControlOnePartInAMillion) {
  control.results[0].value = 120.0001;
  EXPECT_EQ(faultOfControl(study, control), "");
  control.results[0].value = 120.001;
  EXPECT_EQ(faultOfControl(study, control), "lift 120 → 120.001 N");
}

} // namespace
} // namespace pvmcp
