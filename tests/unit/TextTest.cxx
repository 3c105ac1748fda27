#include "bridge/wire/Protocol.h"
#include "scene/PythonText.h"
#include "tests/unit/Support.h"

namespace pvmcp {
namespace {

using testing::HasSubstr;

TEST(Text, TextsThatDifferInTheirNumbersAloneFold) {
  EXPECT_EQ(foldedAlike({"Slice1 is at -2.5e-3", "Other", "Slice2 is at 7", "Slice2 is at 7"}),
            (Strings{"Slice1 is at -2.5e-3 (Likewise Slice2.)", "Other"}));
}

TEST(JsonValue, UntrustedTextIsBounded) {
  EXPECT_EQ(parseUntrusted(R"(["\ud800", "\ud83d\ude00", "\\ud800"])"), (JsonValue{"\\ud800", "😀", "\\ud800"}));
  EXPECT_THAT(failureOf([] { parseUntrusted(std::string(100'000, '[')); }), HasSubstr("nested deeper"));
  EXPECT_THAT(failureOf([] { parseUntrusted("[" + std::string(2'000'000, ',')); }), HasSubstr("more than"));
  EXPECT_THAT(failureOf([] { parseUntrusted(R"({"token": "secret)"); }), testing::Not(HasSubstr("secret")));
}

} // namespace
} // namespace pvmcp
