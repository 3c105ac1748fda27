#include "bridge/wire/Protocol.h"
#include "data/Table.h"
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

TEST(Table, SavedAnyWayReadsTheSame) {
  const std::string clean = "x,name,T\n1.5,a b,1200.5\n-2,c,nan\n";
  EXPECT_TRUE(cleanTable(clean, DecimalMark::Auto).repairs.empty());
  for (const char* messy :
       {"\xEF\xBB\xBFx;name;T\r\n1,5;a b;1.200,5\r\n-2;c;\r\n", "x\tname\tT\n\n1.5\ta b\t1200.5\n\t\t\n-2\tc\tN/A",
        "Run 7, final\n\nx,name,T\n\"1,5\",a b,\"1200,5\"\n-2,c\nEnd of report\n",
        "sep=;\nx ; name ; T\r1.5 ; \"a b\" ; 1,200.5\r−2 ; c ; nan\r",
        "Title,,,\n,x,name,T\n,1.5,a b,1200.5\n,-2,c,-\n",
        "x,name,T\nm,,K\n1.5,a b,1200.5\n-2,c,#DIV/0!\nTotal,,1200.5\n"}) {
    EXPECT_EQ(cleanTable(messy, DecimalMark::Auto).csv, clean) << messy;
    EXPECT_FALSE(cleanTable(messy, DecimalMark::Auto).repairs.empty()) << messy;
  }
  EXPECT_EQ(cleanTable("a,b\n1,\n2,\n", DecimalMark::Auto).csv, "a,b\n1,nan\n2,nan\n");
  EXPECT_EQ(cleanTable(std::string("\xFF\xFE\xB0\0\n\0"
                                   "1\0",
                                   8),
                       DecimalMark::Auto)
                .csv,
            "°\n1\n");
  EXPECT_EQ(cleanTable("\x80,\xB5\n1,2\n", DecimalMark::Auto).csv, "€,µ\n1,2\n");
  EXPECT_EQ(cleanTable("1 2\n3  4\n", DecimalMark::Auto).csv, "Column 1,Column 2\n1,2\n3,4\n");
}

std::string cleaned(const char* text) {
  return cleanTable(text, DecimalMark::Auto).csv;
}

TEST(Table, NamesComeFromTheCommentThatFitsTheRows) {
  EXPECT_EQ(cleaned("# Run 7\n# t p\n1 2\n3 4\n"), "t,p\n1,2\n3,4\n");
  EXPECT_EQ(cleaned("% Model: a.mph\n% x  y  T (K)\n0 0 300\n"), "x,y,T (K)\n0,0,300\n");
  EXPECT_EQ(cleaned("# t p\n# [s] [Pa]\n1 2\n"), "t,p\n1,2\n");
  EXPECT_EQ(cleaned("#name,n\na,1\nb,2\n"), "name,n\na,1\nb,2\n");
}

TEST(Table, VectorsBecomeColumns) {
  EXPECT_EQ(cleaned("# t U\n1 (1 2 3)\n"), "t,U_x,U_y,U_z\n1,1,2,3\n");
  EXPECT_EQ(cleaned("t,U\n1,(1,2.5)\n"), "t,U_x,U_y\n1,1,2.5\n");
  EXPECT_EQ(cleaned("# t a b\n1\t2 3\n"), "t,a,b\n1,2,3\n");
}

TEST(Table, HeaderAfterARestartIsLeftOut) {
  EXPECT_EQ(cleaned("t p\n1 2\nt p\n2 3\n"), "t,p\n1,2\n2,3\n");
  EXPECT_EQ(cleaned("# t p\n1 2\n# t p\n2 3\n"), "t,p\n1,2\n2,3\n");
}

TEST(Table, RowThatMayBeDataIsKept) {
  for (const char* text :
       {"k,n\na,4\nb,5\nsum,9\n", "k,n\nA,<0.01\nB,2\nC,3\n", "k,n\n#1,4\n#2,5\n", "k,2020\na,1\nb,2\n"})
    EXPECT_EQ(cleaned(text), text);
  EXPECT_EQ(cleaned("k,n\na,1\nb,2\nc,\n"), "k,n\na,1\nb,2\nc,nan\n");
  EXPECT_EQ(cleaned("a,1.5\nb,2\n"), "Column 1,Column 2\na,1.5\nb,2\n");
}

TEST(Table, DoubtAboutAKeptRowIsTold) {
  EXPECT_THAT(cleanTable("k,n\na,4\nb,5\nsum,9\n", DecimalMark::Auto).remarks,
              testing::ElementsAre(HasSubstr("line 4 is kept")));
}

TEST(Table, AmbiguityIsNamed) {
  const auto fault = [](const char* text) { return failureOf([&] { cleanTable(text, DecimalMark::Auto); }); };
  EXPECT_THAT(fault("a;b\n1;2\n1.234;3\n"), HasSubstr("line 3 has 1.234"));
  EXPECT_EQ(cleanTable("a;b\n1.234;3\n", DecimalMark::Comma).csv, "a,b\n1234,3\n");
  EXPECT_THAT(fault("a;b\n1,5;2.5\n"), HasSubstr("set decimal"));
  EXPECT_THAT(fault("a,b\n1,2\n1,5,2\n3,4\n"), HasSubstr("line 3 has 3 values"));
  EXPECT_THAT(fault("a,b\n1,\"2\n"), HasSubstr("never closes"));
  EXPECT_THAT(fault("a,b\n"), HasSubstr("no rows"));
}

} // namespace
} // namespace pvmcp
