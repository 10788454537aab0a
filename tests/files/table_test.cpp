// Tables as people, spreadsheets, NumPy, pandas, R and MATLAB write them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/files/reading.hpp"

namespace podium::reading {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Each must be this matrix, and leave no doubt.
void expect_sample(const std::vector<std::string>& texts, const ReadOptions& options = {}) {
  for (const std::string& text : texts) {
    SCOPED_TRACE(testing::PrintToString(text));
    Reading reading;
    EXPECT_NO_THROW(reading = read_fully(text, options));
    EXPECT_EQ(reading.matrix.rows, 2);
    EXPECT_EQ(reading.matrix.values, Values({1.5, -2, 3, 4, 5, 6.25}));
    EXPECT_THAT(reading.warnings, ElementsAre());
  }
}

TEST(Table, TakesEveryDelimiter) {
  expect_sample({"1.5,-2,3\n4,5,6.25", "1.5, -2 ,3\r\n4,\t5, 6.25\r\n", "1.5\t-2\t3\r4\t5\t6.25\r",
                 "1.5;-2;3\n4;5;6.25\n", "  1.5  -2\t3\n4 5 6.25 \n", "1.5\t\t-2\t\t3\n4\t\t5\t\t6.25\n",
                 "1.5 -2 3;\n4 5 6.25;\n", "1.5,-2,3;\n4,5,6.25;\n",
                 "1.5\u00A0-2\u00A03\n4\u00A05\u00A06.25\n",
                 "| a | b | c |\n|---|---|---|\n| 1.5 | -2 | 3 |\n| 4 | 5 | 6.25 |\n"});
}

TEST(Table, ReadsRunsOfSmallIntegers) {
  const Values row = {1, -2, 30, 0, -4567, 12345, 6, 7.5, 8, 9};
  Values twice = row;
  twice.insert(twice.end(), row.begin(), row.end());
  for (const std::string delimiter : {",", ", ", " ", "  ", "\t"}) {
    const std::string line = fmt::format("{}\n", fmt::join(row, delimiter));
    expect_accepted({{line + line, twice}});
    expect_refused({{fmt::format("{}1{}{}", line, delimiter, line), "2:"}});
  }
}

TEST(Table, TakesDecimalCommas) {
  expect_sample({"1,5;-2;3\n4;5;6,25\n", "1,5\t-2\t3\n4\t5\t6,25\n", "1,5 -2,0 3\n4 5 6,25\n",
                 "\"1,5\",-2,3\n4,5,\"6,25\"\n", "sep=;\n1,5;-2;3;\n4;5;6,25;\n"});
  expect_accepted({{"1.234,5;2\n3;4", {1234.5, 2, 3, 4}},
                   {"1\u00A0234.5\n2\u00A0000.5\n", {1234.5, 2000.5}},
                   {"Montant\n1\u202F234,5\n12\n", {1234.5, 12}},
                   {"1\u202F234,5;2\n3;4", {1234.5, 2, 3, 4}},
                   {"\"1,234.5\",2\n\"3,000\",4", {1234.5, 2, 3000, 4}}});
}

TEST(Table, IgnoresWhatIsNotData) {
  expect_sample({"\uFEFF1.5,-2,3,\n4,5,6.25,\n", "\n1.5,-2,3\n\n,,\n4,5,6.25,,\n,,\n\n",
                 "# a,b\n1.5,-2,3 # first\n% x\n4,5,6.25,// last\n",
                 "\"+1.5\",\"\u22122\",'3'\n4,5,\" 6.25 \"\n", "```csv\n1.5,-2,3\n4,5,6.25\n```\n",
                 ",,,\n,1.5,-2,3\n,4,5,6.25\n", "\t1.5\t-2\t3\n\t4\t5\t6.25\n", "1.5,-2,3\n4,5,6.25\n\x1A"});
}

TEST(Table, SkipsTitlesAndHeaders) {
  expect_sample({"a,b,c\n1.5,-2,3\n4,5,6.25\n", "My matrix,,\n,,\nx1,x2,x3\n1.5,-2,3\n4,5,6.25\n",
                 "Matrix A\n1.5 -2 3\n4 5 6.25\n", "2x3 matrix\n==========\n1.5 -2 3\n4 5 6.25\n",
                 "\"a, b\",\"c \"\"d\"\"\",Gr\u00F6\u00DFe\n1.5,-2,3\n4,5,6.25\n",
                 "Exported on 2024-01-31\n1.5;-2;3\n4;5;6.25\n"});
  expect_sample({"2 3\n1.5 -2 3\n4 5 6.25\n", "2020,2021,2022\n1.5,-2,3\n4,5,6.25\n",
                 "Title\n0,1,2\n1.5,-2,3\n4,5,6.25\n", "a,b,c\n1.5,-2,3\n4,5,6.25\n"},
                {.has_header = true});
  expect_sample({"1 2\n3\n1.5 -2 3\n4 5 6.25\n"}, {.skipped_lines = 2});
}

TEST(Table, DropsAnIndexColumn) {
  expect_sample({",0,1,2\n0,1.5,-2,3\n1,4,5,6.25\n",
                 ",0,1,2\n7,1.5,-2,3\n3,4,5,6.25\n",
                 ",a,b,c\n7,1.5,-2,3\n3,4,5,6.25\n",
                 "\t0\t1\t2\n0\t1.5\t-2\t3\n1\t4\t5\t6.25\n",
                 ";0;1;2\n0;1,5;-2;3\n1;4;5;6,25\n",
                 "Unnamed: 0,a,b,c\n0,1.5,-2,3\n1,4,5,6.25\n",
                 "step,0,1,2\n10,1.5,-2,3\n20,4,5,6.25\n",
                 "id,a,b,c\n1,1.5,-2,3\n2,4,5,6.25\n",
                 "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,-2,3\n\"2\",4,5,6.25\n",
                 "\"V1\" \"V2\" \"V3\"\n\"1\" 1.5 -2 3\n\"2\" 4 5 6.25\n",
                 "     0  1     2\n0  1.5 -2  3.00\n1  4.0  5  6.25\n",
                 "     a  b     c\n0  1.5 -2  3.00\n1  4.0  5  6.25\n",
                 "New York,1.5,-2,3\nItem #2,4,5,6.25\n",
                 "r1 1.5 -2 3\nr2 4 5 6.25\n",
                 "name,2020,2021,2022\nx,1.5,-2,3\ny,4,5,6.25\n",
                 ",2020,2021,2022\nx,1.5,-2,3\ny,4,5,6.25\n",
                 "date,a,b,c\n01.02.2024,1.5,-2,3\n02.02.2024,4,5,6.25\n",
                 "date,a,b,c\n1/2/24,1.5,-2,3\n1/3/24,4,5,6.25\n",
                 "t,a,b,c\n2024-01-01 00:00:00-05:00,1.5,-2,3\n2024-01-02 00:00:00-05:00,4,5,6.25\n",
                 ",a,b,c\n\"#1\",1.5,-2,3\n\"% up\",4,5,6.25\n",
                 "date,a,b,c\n2024-01-01 12:00,1.5,-2,3\n2024-01-02 12:00,4,5,6.25\n"});
  expect_sample({"7,1.5,-2,3\n3,4,5,6.25\n"}, {.index_columns = 1});
  expect_accepted({{",0\n0,1.5\n1,2.5\n", {1.5, 2.5}}});
  EXPECT_EQ(read_fully(",a\n0,1\n").format, "CSV with a header row and an index column");
}

TEST(Table, KeepsDataThatOnlyResembleAnIndexOrAHeader) {
  expect_accepted({{"0,1\n1,0\n", {0, 1, 1, 0}},
                   {"0,1,2\n3,4,5\n6,7,8\n", {0, 1, 2, 3, 4, 5, 6, 7, 8}},
                   {"0.0,1.0\n1.0,2.5\n", {0, 1, 1, 2.5}},
                   {"x,y\n1,5\n2,6\n3,7\n", {1, 5, 2, 6, 3, 7}},
                   {"Matrix\n1,2\n2,3\n", {1, 2, 2, 3}}});
  EXPECT_THAT(read_fully("0,1\n3,4\n6,7\n").warnings, ElementsAre(HasSubstr("--header yes")));
  EXPECT_THAT(read_fully("0\n1.5\n2.5\n").warnings, ElementsAre(HasSubstr("--header yes")));
  EXPECT_THAT(read_fully("0,5\n1,6\n2,7\n").warnings, ElementsAre(HasSubstr("--index yes")));
  EXPECT_THAT(read_fully("x,y\n1,5\n2,6\n3,7\n").warnings, ElementsAre(HasSubstr("--index yes")));
  EXPECT_THAT(read_fully("Run 7\n1 5 2\n2 6 3\n").warnings,
              ElementsAre(HasSubstr("1:1: this line holds a number")));
}

TEST(Table, NamesTheOptionThatSettlesADoubt) {
  struct Doubt {
    std::string text;
    std::string option;
    ReadOptions settled;
    Values values;
  };
  const std::vector<Doubt> doubts = {
      {"0,1\n1.5,2.5\n", "--header yes", {.has_header = true}, {1.5, 2.5}},
      {"0,1\n1.5,2.5\n", "--header no", {.has_header = false, .index_columns = 0}, {0, 1, 1.5, 2.5}},
      {"x,2\n3,4\n", "--header yes", {.has_header = true}, {3, 4}},
      {"0,1.5\n1,2.5\n", "--index yes", {.index_columns = 1}, {1.5, 2.5}},
      {"0,1.5\n1,2.5\n", "--index no", {.index_columns = 0}, {0, 1.5, 1, 2.5}},
      {"id,x\n17,1\n4,2\n", "--index yes", {.index_columns = 1}, {1, 2}},
      {"a b\n1 5 6\n2 7 8\n", "--index yes", {.index_columns = 1}, {5, 6, 7, 8}},
      {" a\n0 5\n1 7\n", "--index yes", {.index_columns = 1}, {5, 7}},
      {"1,05\n2,5\n", "--decimal comma", {.decimal_mark = ','}, {1.05, 2.5}},
      {"1,05\n2,5\n", "--delimiter comma", {.delimiter = ','}, {1, 5, 2, 5}},
      {"1,5\n2\n", "--decimal comma", {.decimal_mark = ','}, {1.5, 2}},
      {"1,234;5\n", "--decimal point", {.decimal_mark = '.'}, {1234, 5}},
      {"1\t\t2\n300\t4\n", "--delimiter space", {.delimiter = ' '}, {1, 2, 300, 4}},
      {"a,b\n1,1.5,2\n3,3,4\n", "--index yes", {.index_columns = 1}, {1.5, 2, 3, 4}},
      {",,a\n0,0,1.5\n0,1,3\n", "--index no", {.index_columns = 0}, {0, 0, 1.5, 0, 1, 3}},
      {"month,a\n2024-Q1,1\n2024-Q2,2\n", "--index yes", {.index_columns = 1}, {1, 2}},
      {"land,2010,2020\nx,15,25\ny,45,55\n", "--header yes", {.has_header = true}, {15, 25, 45, 55}},

      {",2020,2021\n10,1.5,3\n20,2,4\n", "--header yes", {.has_header = true}, {1.5, 3, 2, 4}},
      {"1,234.50\n2,045.50\n", "--delimiter space", {.delimiter = ' '}, {1234.5, 2045.5}},
      {"1,5;\n2,5;\n", "--decimal comma", {.decimal_mark = ','}, {1.5, 2.5}},
      {"1.234;12\n1.234.567;9\n", "--decimal comma", {.decimal_mark = ','}, {1234, 12, 1234567, 9}},
      {"3\n4\n", "--layout table", {.layout = TextLayout::table}, {3, 4}},
      {"1\n2\n3\n", "--layout table", {.layout = TextLayout::table}, {1, 2, 3}},
  };
  for (const auto& [text, option, settled, values] : doubts) {
    EXPECT_THAT(refusal(text), HasSubstr(option)) << text;
    expect_accepted({{text, values}}, "", settled);
  }
}

TEST(Table, WarnsWhereItTakesTheLikelierReading) {
  const std::vector<std::pair<std::string, std::string>> doubts = {
      {",a,b\nx,1,2\n#2,4,5\ny,1,1\n", "3:1: this line was skipped as a comment"},
      {",a,b\n% up,1,2\ny,1,1\n", "2:1: this line was skipped as a comment"},
      {"1;2\n########;5\n3;4\n", "2:1: this line was skipped as a comment"},
      {"#,a,b\n1,5,6\n2,7,8\n3,9,9\n", "--index yes"},
      {"V1 V2\n3 1.5 3\n7 2 4\n9 1 1\n", "--index yes"},
      {"x\n1 1.5\n2 2\n3 4.5\n", "--index yes"},
      {"0 0.5 1.5\n1 2.5 3.5\n2 4.5 5.5\n", "--index yes"},
      {"0 1 2\n0.5 1.5 2.5\n3.5 4.5 5.5\n", "--header yes"},
      {"\"x\"\n1,5\n2,25\n", "--decimal comma"},
      {"1.234,5\n2.345,5\n", "--decimal comma"},
      {"1.234;12\n987;2.500\n", "--decimal comma"},
      {"size,16,64\nx,1.5,2.5\ny,4,5\n", "--header yes"},
      {"a,b\n7,1.5,2\n3,3,4\n5,1,1\n", "--index yes"},
      {"100\u00A0200\n400\u00A0500\n", "--delimiter space"},
      {"count\n2\n7\n1\n8\n5\n", "--layout table"},
      {"?,?\n3,4\n5,6\n", "1:1: this line holds no words"},
      {"*****\n3.5\n5.5\n", "1:1: this line holds no words"}};
  for (const auto& [text, warning] : doubts) {
    SCOPED_TRACE(testing::PrintToString(text));
    EXPECT_NO_THROW(EXPECT_THAT(read_fully(text).warnings, ElementsAre(HasSubstr(warning))));
  }
  EXPECT_THAT(read_fully("# a,b\n1.5,2\n3,4\n", {.has_header = true}).warnings,
              ElementsAre(HasSubstr("--header no")));
  for (const char* text :
       {"1.234;0.125\n", "Matrix A\n5 2 3\n4 5 6\n9 8 7\n", "# 3 3\n5 2 3\n",
        "Stiffness, steel\n5,2,3\n4,5,6\n9,8,7\n", "Matrix A\n5 2.5 3\n4 5 6\n9 8 7\n",
        "#N/mm2\n5,2\n#FIXME! check\n3,4 #N/m\n", "#\u6CE8\u610F!\n5 2\n", "1,2.5\n7,3.5\n"})
    EXPECT_THAT(read_fully(text).warnings, ElementsAre()) << text;
}

TEST(Table, TakesComplexNumbers) {
  for (const char* text :
       {"1,2j\n3+4j,5-6j", " (1+0j)  (0+2j)\n (3+4j)  (5-6j)\n", "1;2i\n3 + 4i;5 - 6i\n",
        "1 + 0i   0 + 2i\n3 + 4i   5 - 6i\n", "(1,0) (0,2)\n(3, 4) (5,-6)\n", "(1,0),(0,2)\n(3,4),(5,-6)\n",
        "1 + 0im\t0 + 2im\n3 + 4im\t5 - 6im\n", ",0,1\n0,(1+0j),2j\n1,\"(3+4j)\",(5-6j)\n"}) {
    expect_accepted({{text, {1, 0, 0, 2, 3, 4, 5, -6}}});
  }
  expect_accepted({{"3 +2j\n", {3, 0, 0, 2}}});
}

TEST(Table, NeverTakesAMistakeForAHeaderOrALabel) {
  expect_refused({{"NaN,1\n", "1:1: 'NaN' is not finite"},
                  {"nan nan\n1 2\n", "1:1: 'nan' is not finite"},
                  {"NA,1\nNA,2\n", "1:1: 'NA' is not finite"},
                  {"1,1,1\n1,Inf,1\n1,1,1\n", "2:3: 'Inf' is not finite"},
                  {"1,x\n3,4\n", "1:3: 'x' is not a number"},
                  {"abc 2\n3 4\n", "1:1: 'abc' is not a number"},
                  {"abc,2\n", "1:1: 'abc' is not a number"},
                  {"x,y\nabout 1,2\n3,4\n", "2:1: 'about 1' is not a number, though others"},
                  {"a,1\nb,2\n3,4\n", "1:1: 'a' is not a number, though others"},
                  {"1O,2O\n3,4\n", "1:1: '1O' is not a number"},
                  {"$1,2\n$3,4\n", "1:1: '$1' is not a number"},
                  {"#DIV/0!,#N/A\n3,4\n", "1:1: '#DIV/0!' is not a number"},
                  {"2.0E-01-1.0E-01 3.0\n5.0E-01-4.0E-01 6.0\n", "1:1: '2.0E-01-1.0E-01' is not a number"},
                  {"1;2\n#NV;5\n3;4\n", "2:1: '#NV' is not a number"},
                  {"1,2\n3,4\n#WERT!,5\n", "3:1: '#WERT!' is not a number"},
                  {"1,2,#NULL!\n4,5,#NULL!\n", "1:5: '#NULL!' is not a number"},
                  {"Err:502,Err:502\n3,4\n", "1:1: 'Err:502' is not a number"},
                  {"1,2\n3,4\nTotal,6\n", "3:1: 'Total' is not a number"},
                  {"1 2; 3 4\n", "1:3: '2;' is not a number"}});
}

TEST(Table, RefusesMissingAndSurplusCells) {
  expect_refused({{"1,2,3\n4,5\n", "2:3: this row has 2 cells, but the first has 3"},
                  {"1.5 2\n3 4\n5 6 7\n", "3:5: this row has 3 cells, but the first has 2"},
                  {"1,,3\n4,,6\n", "1:3: this cell is empty"},
                  {"1\t2\t3\n4\t\t6\n", "2:3: this cell is empty"},
                  {",2,3\n4,5,6\n7,8,9\n", "1:1: this cell is empty"},
                  {"a,b,c\n1,2,\n3,4,\n", "2:5: this cell is empty"},
                  {"a,b,c\n,1,2\n,3,4\n", "2:1: this cell is empty"}});
}

TEST(Table, ReadsADataFrameInMarkdown) {
  expect_sample(
      {"|    |   0 |   1 |    2 |\n|---:|----:|----:|-----:|\n|  0 | 1.5 |  -2 | 3    |\n|  1 | 4   |   5 | "
       "6.25 |\n"});
}

TEST(Table, DropsTheIndexOfEachSaving) {
  expect_sample({",Unnamed: 0,a,b,c\n0,0,1.5,-2,3\n1,1,4,5,6.25\n",
                 ",Unnamed: 0.1,Unnamed: 0,a,b,c\n0,0,0,1.5,-2,3\n1,1,1,4,5,6.25\n",
                 ",index,a,b,c\n0,0,1.5,-2,3\n1,1,4,5,6.25\n",
                 "|    | a | b | c |\n|---:|--:|--:|--:|\n| 0 | 1.5 | -2 | 3 |\n| 1 | 4 | 5 | 6.25 |\n",
                 "     [,1] [,2] [,3]\n[1,]  1.5   -2 3.00\n[2,]  4.0    5 6.25\n"});
  for (const char* text :
       {",,a,b,c\n0,0,1.5,-2,3\n0,1,4,5,6.25\n", "land,town,a,b,c\nN,x,1.5,-2,3\nN,y,4,5,6.25\n"}) {
    EXPECT_THAT(refusal(text), HasSubstr("--index 2"));
    expect_sample({text}, {.index_columns = 2});
  }
  EXPECT_THAT(read_fully("\"\",\"X\",\"a\"\n\"1\",1,5\n\"2\",2,9\n\"3\",3,4\n").warnings,
              ElementsAre(HasSubstr("--index 2")));
}

TEST(Table, SaysWhatItLeftOut) {
  EXPECT_THAT(read_fully("1.5,2\n3,4\n").left_out, ElementsAre());
  EXPECT_THAT(read_fully("Title\n,a,b\nx,1.5,2\n,,\ny,3,4\n").left_out,
              ElementsAre("lines 1-2", "column 1", "1 empty row"));
  EXPECT_THAT(read_fully("a\n1.5\n\"\"\n2.5\n").left_out, ElementsAre("line 1", "1 empty row"));
  EXPECT_THAT(read_fully("Title\n2\n1 2\n3 4\n").left_out, ElementsAre("line 1"));
}

TEST(Table, PointsAtTheWrongCellOfAFirstRowAndAdvisesNothing) {
  for (const auto& [text, message] : std::vector<Refused>{
           {"name,a,b\nEast,,1\nWest,1.5,5\n", "2:6: this cell is empty, and a matrix must have every entry"},
           {"name,a,b\nEast,1,\nWest,1.5,5\n", "2:8: this cell is empty, and a matrix must have every entry"},
           {"East\t\t1\nWest\t1.5\t5\n", "1:6: this cell is empty, and a matrix must have every entry"},
           {"1,2,\n3,4,5\n", "1:5: this cell is empty, and a matrix must have every entry"},
           {"name,a,b\nEast,#REF!,#N/A\nWest,1.5,5\n", "2:6: '#REF!' is not a number"},
           {"name;a;b\nEast;n.a.;1\nWest;1,5;5\n", "2:6: 'n.a.' is not a number"},
           {"1;50 %\n2;9\n", "1:3: '50 %' is not a number"},
           {"1.5,1O\n3,4\n", "1:5: '1O' is not a number"},
           {"2 2\n1\n2\n3\n4\n", "2:1: this row has 1 cell, but the first has 2"}}) {
    EXPECT_EQ(refusal(text), message);
  }
}

TEST(Table, NeverReinterpretsACell) {
  expect_refused(
      {{"1;50 %\n2;90 %\n", "1:3: '50 %' is not a number"},
       {"1,5\u202F%;2\n3;4\n", "1:1: '1,5\\xE2\\x80\\xAF%' is not a number"},
       {"2\n1 2\n3 4 %\n", "3:5: '%' is not a number"},
       {"7,\"(2,000)\"\n1,8\n", "1:4: '(2,000)' may be a negative number or a complex one"},
       {"0,5;(2,5)\n1;8\n", "1:5: '(2,5)' may be a negative number or a complex one"},
       {"t,a\n2024Q1,5\n2024Q2,7\n", "2:1: '2024Q1' is not a number; if this column names the rows"}});
  expect_accepted({{"(2,000) (1,-1)\n", {2, 0, 1, -1}}, {"1.5 2 % metres\n", {1.5, 2}}});
}

TEST(Table, WarnsOfWhatMayNotBeData) {
  const std::vector<std::pair<std::string, std::string>> doubts = {
      {",a,b\nx,4.5,1\ny,1.5,5\nTotal,6.1,6\n", "4:1: the row with 'Total' looks like a total"},
      {",a,b\nx,4.5,1\ny,1.5,5\nYhteens\u00E4,6,6\n", "4:1: the row with 'Yhteens"},
      {"a,b,Sum\n4.5,1,5.5\n1.5,5,6.5\n", "1:5: the column with 'Sum' looks like a total"},
      {"4.5,1,2,7.5\n1.5,5,1,7.5\n", "2:9: the column with '7.5' looks like a total"},
      {"2 2\n1.5 2\n3 4\n", "1:1: this line was read as data; if it gives the size, give --header yes"},
      {"2 2 2\n1 2 5\n2 1 7\n", "Matrix Market without its banner"},
      {"year,a\n1990,5\n2000,7\n2010,1\n", "--index yes"},
      {"1,2,3\n4.5,5.5,6.5\n", "--header yes"},
      {"name,a,b\nEast,,\nWest,1.5,5\n", "2:1: this line may be a row below the header"},
      {"No,10,5\nYes,3,4\n", "1:1: this row was left out as the header; if it is data, give --header no"},
      {"5.5 50 % 7\n4.5 90 % 8\n", "1:8: this holds no words, but was skipped as a comment"},
      {"1 234,5\n2 345,5\n", "if they group thousands"},
      {"1 234\t2 500\t3\n4 000\t5 100\t6\n", "if they group thousands"},
      {"4,5,7\n####,####,####\n7,8,1\n", "2:1: this line was skipped as a comment"},
      {",a,b,c\nx,101.3,52.3,73.3\ny,4.3,5.3,6.3\nSuma,105.7,57.7,79.7\n", "4:1: the row with 'Suma'"},
      {",a,b\nx,4.5,1\nTotal 2020,4.5,1\ny,1.5,5\n", "3:1: the row with 'Total 2020'"},
      {",a,b\nx,4.5,1\ny,1.5,5\nCount,2,2\n", "4:1: the row with 'Count'"},
      {"sample_id,a\n1007,15\n1001,4\n1003,7\n", "1:1: this column may hold names"},
      {"a,b,ID\n1.5,2,7\n4,5,2\n", "1:5: this column may hold names"},
      {",,a,b\nx,7,1.5,2\nx,3,4,5\ny,7,1,8\n",
       "2:3: this column was read as data; if it is only numbering, give --index 2"},
      {"3 3 1.5\n1 1 2.5\n0 2 3.5\n2 2 4.5\n", "if each line is a row, a column and an entry"},
      {"(1,5) (2,5)\n", "1:1: '(1,5)' may be a negative number"}};
  for (const auto& [text, warning] : doubts) {
    SCOPED_TRACE(testing::PrintToString(text));
    EXPECT_NO_THROW(EXPECT_THAT(read_fully(text).warnings, ElementsAre(HasSubstr(warning))));
  }
  for (const char* text : {"1,2,3\n4,5,6\n7,8,9\n", "0 1\n1 0\n", "1 2\n3 4\n4 6\n", "0\n0\n0\n1\n"})
    EXPECT_THAT(read_fully(text).warnings, ElementsAre()) << text;
}

TEST(Table, IsNotWhatOnlyLooksLikeOne) {
  const std::string entries = "4 4 3\n1 1 2.5\n2 3 1\n4 4 8\n";
  expect_refused(
      {{entries, "1:1: this looks like Matrix Market without its banner"},
       {"A =\n\n   1.0e-04 *\n\n   2.5000   1.0000\n", "3:4: this is a display with a scale factor"}});
  EXPECT_EQ(read_fully(entries, {.has_header = false}).matrix.rows, 4);
}

TEST(SizedTable, ReadsOctaveAndArmadillo) {
  const std::string octave = "# Created by Octave 8.4.0, Mon Jan 01 2024 <a@b>\n# name: M\n# type: ";
  expect_sample({octave + "matrix\n# rows: 2\n# columns: 3\n 1.5 -2 3\n 4 5 6.25\n\n\n",
                 octave + "float matrix\r\n# rows: 2\r\n# columns: 3\r\n 1.5 -2 3\r\n 4 5 6.25\r\n",
                 "ARMA_MAT_TXT_FN008\n2 3\n  1.5e+00 -2.0e+00 3.0e+00\n  4.0e+00 5.0e+00 6.25e+00\n"});
  expect_accepted({{octave + "complex matrix\n# rows: 1\n# columns: 2\n (1,500) (2,250)\n", {1, 500, 2, 250}},
                   {octave + "matrix\n# rows: 2\n# columns: 1\n 1\n 7\n", {1, 7}},
                   {"ARMA_MAT_TXT_IS004\n2 2\n 1 2\n 3 4\n", {1, 2, 3, 4}}});
  const std::string other = " this is an Octave workspace";
  expect_refused({{"diagonal matrix\n# rows: 2\n# columns: 2\n1\n7\n", other},
                  {"matrix\n# ndims: 3\n 1 1 2\n 1\n 7\n", other},
                  {"matrix\n# rows: 1\n# columns: 1\n 1\n\n\n# name: N\n# type: scalar\n2\n", other},
                  {"matrix\n# rows: 2\n# columns: 2\n 1 2\n",
                   "4:9: the header promises 2x2 numbers, but the file holds 2"}},
                 octave);
}

/// A comment sends its line the long way, which must end as the short one does.
TEST(Table, ReadsALineAlikeWithAndWithoutAComment) {
  const std::vector<std::string> cells = {
      "7",      "-0",      "+3",   "1234567890", "2.5",   "2,5",   "1,234",   "1.234", "1,",
      "1,e5",   ".5",      "1e-3", "1.5D2",      "1D",    "1e999", "1e-999",  "nan",   "-inf",
      "+-1",    "3.1-114", "1-2",  "5%",         "\"4\"", "\"4",   "\"2,5\"", "\"\"",  "1+2j",
      "1,5-2i", "1+-2j",   "2j",   "(1+2j)",     "(1+2j", "(5)",   "(1,2)",   "(2j)",  "1+infj",
      "Total",  "",        " 8 ",  "8\t",        "1 2",   "0x1",   "+ 2i"};
  const auto outcome = [](const std::string& text) {
    try {
      const Reading reading = read_fully(text);
      return fmt::format("{} {} {}", reading.matrix.values, reading.matrix.is_complex, reading.warnings);
    } catch (const UsageError& error) {
      return std::string(error.what());
    }
  };
  for (const std::string row :
       {"3,3,3", "3.5,3,3", "x,3.5,3", "3;3;3", "3,5;3;3", "3.5 3 3", "x 3,5 3", "\t3.5\t3"}) {
    const char delimiter = row.at(row.size() - 2);
    std::string top;
    for (int i = 0; i < 9; ++i) top += row + "\n";
    for (const std::string& cell : cells) {
      for (const std::string& line :
           {fmt::format("{1}{0}6{0}9", delimiter, cell),
            fmt::format("{2}{0}{1}{0}9", delimiter, cell, row.substr(0, row.find(delimiter))),
            row.substr(0, row.size() - 1) + cell + delimiter}) {
        EXPECT_EQ(outcome(top + line + "\n"), outcome(top + line + " // note\n")) << row << " and " << line;
      }
    }
  }
}

TEST(Table, HonoursTheLimit) {
  EXPECT_EQ(read_text("1,2\n\n3,4\n", 32).rows, 2);
  EXPECT_THAT(refusal("1,2\n3,4\n", 31), HasSubstr("2x2 matrix needs 32 bytes"));
  EXPECT_THAT(refusal("1,2\n3,4j\n", 63), HasSubstr("2x2 matrix needs 64 bytes"));
}

}  // namespace
}  // namespace podium::reading
