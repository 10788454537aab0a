// What all text formats share: encodings, separators, comments, spellings of numbers and error positions.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <locale>
#include <random>

#include "tests/files/reading.hpp"

namespace podium::reading {
namespace {

template <class Unit>
std::string bytes_of(std::basic_string_view<Unit> text, bool big_endian) {
  std::string bytes;
  for (const Unit unit : text) {
    for (std::size_t i = 0; i < sizeof(Unit); ++i) {
      bytes += static_cast<char>(unit >> (8 * (big_endian ? sizeof(Unit) - 1 - i : i)));
    }
  }
  return bytes;
}

TEST(Text, TakesEveryLineEndSeparatorAndComment) {
  for (const char* text :
       {"2\r\n1 2\r\n3 4\r\n", "2\r1 2\r3 4\r", "\uFEFF2\n1 2\n3 4", "2\r\n1 2\r\n3 4\r\n\x1A",
        "2;\n1;2;\n3;4;\n", "2,\n1, 2,\n3, 4,", "\"2\"\t\"\"\n\"1\"\t\"2\"\n\"3\"\t\"4\"",
        "2\n1\u00A02\u00A0\n3\u30004", "# a\n% b\n2 // order\n1 2 ! 9 9\n# caf\xE9\n3 4 # last"}) {
    expect_accepted({{text, {1, 2, 3, 4}}});
  }
}

TEST(Text, TakesUtf16AndUtf32WithOrWithoutAMark) {
  const std::u16string_view utf16 = u"\uFEFF# \U0001F600 \u00E9\r\n1\r\n\u22122.5\r\n";
  const std::u32string_view utf32 = U"\uFEFF# \U0001F600 \u00E9\r\n1\r\n\u22122.5\r\n";
  for (const bool big_endian : {false, true}) {
    for (const std::size_t start : {0, 1}) {
      expect_accepted({{bytes_of(utf16.substr(start), big_endian), {-2.5}},
                       {bytes_of(utf32.substr(start), big_endian), {-2.5}}});
    }
  }
}

TEST(Text, RefusesUtf16CutInsideACharacter) {
  const std::string bytes = bytes_of(std::u16string_view(u"\uFEFF1\n25"), false);
  expect_refused({{bytes.substr(0, bytes.size() - 1), "2:1: '2\\xEF\\xBF\\xBD' is not a number"}});
}

TEST(Text, TakesEverySpellingOfANumber) {
  expect_accepted({{"+1.5", {1.5}},
                   {".5", {0.5}},
                   {"12.", {12}},
                   {"-.5E+1", {-5}},
                   {"\u22121.5e\u22122", {-0.015}},
                   {"\u20133", {-3}},
                   {"1.23D-02", {0.0123}},
                   {"1d2", {100}},
                   {"1.5Q+01", {15}},
                   {"3.14-114", {3.14e-114}},
                   {"-0.5+101", {-0.5e101}},
                   {"\"1024.5\"", {1024.5}},
                   {"'7'", {7}},
                   {"4.9406564584124654e-324", {0x1p-1074}},
                   {"1e-400", {0}},
                   {"1e-99999999999999999999", {0}},
                   {"1,234,567.5", {1234567.5}},
                   {"1.234.567,5", {1234567.5}},
                   {"1'234.5", {1234.5}},
                   {"1+2j", {1, 2}},
                   {"(1-2j)", {1, -2}},
                   {"(1+-2j)", {1, -2}},
                   {"-2.5i", {0, -2.5}},
                   {"(1.5,-2)", {1.5, -2}},
                   {"3.14-114j", {3.14, -114}},
                   {"1D1\u22122D1i", {10, -20}},
                   {"1.7976931348623157e308", {1.7976931348623157e308}}},
                  "1\n");
}

TEST(Text, RefusesWhatOnlyBeginsAsANumber) {
  for (const char* token :
       {"abc",  "1x",  "1e", "1.2.3",  "1-2",   "1-200", "1.0-2.0", "1.0e1-200", "+-1", "++1",    "-",
        "0x10", "1/2", "5%", "1.#INF", "1_000", "\"1",   "1+2",     "#DIV/0!",   "(5)", "1,00.5", "1,2,3"}) {
    expect_refused({{token, fmt::format("2:1: '{}' is not a number", token)}}, "1\n");
  }
}

TEST(Text, RefusesWhatIsNotFiniteWithItsPosition) {
  expect_refused({{"NaN", "3:3: 'NaN' is not finite"},
                  {"-inf", "3:3: '-inf' is not finite"},
                  {"+Infinity", "3:3: '+Infinity' is not finite"},
                  {"NA", "3:3: 'NA' is not finite"},
                  {"1+1e309j", "3:3: '1+1e309j' is too large"},
                  {"1e309", "3:3: '1e309' is too large for 64 bits"},
                  {"1.0+400", "3:3: '1.0+400' is too large for 64 bits"}},
                 "2\n1 1\n1 ");
}

TEST(Text, TakesDecimalCommasOnlyWhereTheyCanBeNothingElse) {
  expect_accepted(
      {{"2\n1,234 2,5\n3 -4,0e1", {1.234, 2.5, 3, -40}}, {"2\n1,234;0,125\n3;4", {1.234, 0.125, 3, 4}}});
  expect_refused({{"2\n1 -1,234\n3 12,000", "2:3: the comma in '-1,234' may be a decimal mark or may group"},
                  {"2\n1.5 2\n3 4,5", "3:3: '4,5' has a comma but '1.5' has a decimal point"}});
}

TEST(Text, TakesTheDecimalMarkThatItIsGiven) {
  expect_accepted({{"1,234 1\n2 3", {1.234, 1, 2, 3}}, {"1.234;2,5", {1234, 2.5}}}, "",
                  {.decimal_mark = ','});
  expect_accepted({{"1,234 1\n2 3.5", {1234, 1, 2, 3.5}}}, "", {.decimal_mark = '.'});
  expect_refused({{"1;2.5", "1:3: '2.5' is not a number with --decimal comma"}}, "", {.decimal_mark = ','});
  expect_refused({{"1,234;2.5", "1:1: '1,234' has a comma but '2.5' has a decimal point"},
                  {"2,5;1.234", "1:5: '1.234' has a point but '2,5' has a decimal comma"}});
}

TEST(Text, RefusesWhatTheTypeCannotHoldWithItsPosition) {
  expect_refused(
      {{"1,2\n3,1e300\n", "2:3: '1e300' is too large for f32"},
       {"1\n-1e300\n", "2:1: '-1e300' is too large for f32"},
       {"%%MatrixMarket matrix array real general\n1 1\n1e300\n", "3:1: '1e300' is too large for f32"}},
      "", {.too_large = 0x1p128, .type_name = "f32"});
}

TEST(Text, IgnoresTheLocaleOfTheProcess) {
  struct DecimalComma : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new DecimalComma));
  expect_accepted({{"2 1.5 +2.5 3.5D0 1.5e-999", {1.5, 2.5, 3.5, 0}}});
  std::locale::global(before);
}

TEST(Text, CountsLinesAndColumnsAsAnEditorDoes) {
  expect_refused({{"2\r\n\r\n1 2\r\n3  x", "4:4: "},
                  {"2\r\r1 2\r3  x", "4:4: "},
                  {"\uFEFF2 \u22121 x", "1:6: "},
                  {bytes_of(std::u16string_view(u"\uFEFF2\n\u22121 x"), true), "2:4: "}});
}

TEST(Text, QuotesABadTokenShortlyAndWithoutControlCharacters) {
  EXPECT_EQ(refusal("1\n\x1B" + std::string(1000, 'x')),
            "2:1: '\\x1B" + std::string(39, 'x') + "...' is not a number");
}

TEST(Text, DamagedFilesAreRefusedOrGiveAWholeFiniteMatrix) {
  const std::vector<std::string> samples = {
      "2\n1,5 \u22122\n+3D1 \"4\"\n", bytes_of(std::u16string_view(u"\uFEFF2\n1 2\n3 4e300\n"), false),
      "%%MatrixMarket matrix coordinate complex hermitian\n% c\n3 3 2\n2 1 1.5 2\n3 3 1 0\n",
      "%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n2.0-100\n3\n"};
  const std::string alphabet = std::string("0123456789 \n\r+-.,eD%\"\xE2\xFF") + '\0';
  std::mt19937 random(2);
  int accepted = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    std::string text = samples[random() % samples.size()];
    const std::size_t start = random() % text.size();
    const std::size_t removed = trial % 10 == 0 ? text.size() : random() % 3;
    const std::size_t added = random() % 3;
    text.replace(start, removed, added, alphabet[random() % alphabet.size()]);
    try {
      const FileMatrix matrix = read_text(text, 1 << 20);
      ASSERT_EQ(std::ssize(matrix.values), matrix.rows * matrix.cols * (matrix.is_complex ? 2 : 1)) << text;
      ASSERT_TRUE(std::ranges::all_of(matrix.values, [](double x) { return std::isfinite(x); })) << text;
      ++accepted;
    } catch (const UsageError& error) {
      ASSERT_THAT(error.what(), testing::HasSubstr("A.mat:"));
    }
  }
  EXPECT_GT(accepted, 400);
  EXPECT_LT(accepted, 3600);
}

}  // namespace
}  // namespace podium::reading
