#include "harness/files/writer.hpp"
#include "tests/matrices/commands.hpp"

namespace podium::driver {
namespace {

class Multiply : public Commands {
 protected:
  Multiply() {
    box.write("A.mat", "2\n1 2\n3 4\n");
    box.write("B.csv", "5,6\n7,8.5\n");
  }
};

TEST_F(Multiply, PrintsRowsAndReportsOnStandardError) {
  EXPECT_EQ(answer("multiply A.mat B.csv"), "19 23\n43 52\n");
  EXPECT_THAT(box.errors_so_far(), AllOf(HasSubstr("B.csv: 2x2, CSV"),
                                         HasSubstr("gemm f64 2x2x2 by openblas"), HasSubstr("residual 0,")));
  EXPECT_EQ(answer("multiply -q - - --variant sequential --format csv < <(gzip -c A.mat)"), "7,10\n15,22\n");
  EXPECT_EQ(box.errors_so_far(), "");
}

TEST_F(Multiply, ReplacesTheTeachingProgram) {
  EXPECT_EQ(answer("multiply A.mat A.mat -o multTest_CU.mat --decimals 4"), "");
  EXPECT_EQ(box.read("multTest_CU.mat"), "2\n7.0000\n10.0000\n15.0000\n22.0000\n");
}

TEST_F(Multiply, WritesTheFormatOfTheExtension) {
  for (const auto& [name, start] : {std::pair("C.CSV", "19,23"), std::pair("C.mtx", "%%MatrixMarket"),
                                    std::pair("C.npy", "\x93NUMPY"), std::pair("new/C.tsv.gz", "\x1F\x8B")}) {
    answer(std::string("multiply A.mat B.csv -o ") + name);
    EXPECT_THAT(box.read(name), testing::StartsWith(start));
    EXPECT_EQ(matrix_in(box.read(name)).values, Values({19, 23, 43, 52}));
  }
}

TEST_F(Multiply, KeepsEveryDigitOfItsType) {
  box.write("x", "1024.5");
  box.write("one", "1");
  box.write("z", "1+2j 1e-60");
  box.write("column", "3j\n1\n");
  EXPECT_EQ(answer("multiply x one --dtype f32"), "1024.5\n");
  EXPECT_EQ(answer("multiply z column --dtype cf32"), "-6+3j\n");
  EXPECT_THAT(box.errors_so_far(), HasSubstr("z: 1 number is too small for cf32"));
}

TEST_F(Multiply, ReadsAVectorSoThatItFits) {
  box.write("column", "1\n2\n");  // Also square text for [[2]].
  box.write("flat.npy", matrix_bytes({.rows = 2, .cols = 1, .values = {1, 2}},
                                     {.format = FileFormat::npy, .is_flat = true}));
  EXPECT_EQ(answer("multiply A.mat column"), "5\n11\n");
  EXPECT_EQ(answer("multiply flat.npy A.mat"), "7 10\n");
  EXPECT_EQ(answer("multiply flat.npy flat.npy"), "5\n");
  EXPECT_THAT(answer("multiply A.mat flat.npy --format npy"), HasSubstr("'shape': (2,)"));
}

TEST_F(Multiply, SettlesADoubtForEachFile) {
  box.write("frame.csv", "0,1\n1.0,0.0\n0.0,2.0\n");
  expect_failure("multiply frame.csv B.csv", 2, "frame.csv:1:1: this row may be data");
  EXPECT_EQ(answer("multiply frame.csv B.csv --header yes,no"), "5 6\n14 17\n");
  box.write("german.csv", "0,5;1\n2;0\n");
  box.write("column.csv", "1,5\n2,5\n");
  expect_failure("multiply german.csv column.csv", 2, "give --decimal comma for one");
  EXPECT_EQ(answer("multiply german.csv column.csv --decimal comma"), "3.25\n3\n");
}

TEST_F(Multiply, LeavesTheOutputAloneWhenItFails) {
  box.write("C.mat", "precious");
  box.write("nan.csv", "NaN,1\n");
  box.write("row.csv", "1,1e300\n");
  box.write("short.mat", "2\n1\n2\n3\n");
  box.write("large", "1e200");
  const auto fails = [&](const std::string& arguments, int status, const std::string& message) {
    expect_failure("multiply -o C.mat " + arguments, status, message);
  };
  fails("nan.csv A.mat", 2, "nan.csv:1:1: 'NaN' is not finite");
  fails("row.csv A.mat --dtype f32", 2, "row.csv:1:3: '1e300' is too large for f32");
  fails("A.mat short.mat", 2, "short.mat:1:1: the order 2 promises 4 numbers, but the file holds 3");
  fails("A.mat row.csv", 2, "2 columns meet 1 rows");
  fails("row.csv A.mat", 2, "the answer is 1x2, and .mat is square text");
  fails("A.mat", 2, "multiply takes A and B, and got 1 file");
  fails("A.mat absent", 2, "absent: cannot be read");
  fails("A.mat B.csv --input-limit 31", 2, "more than the limit of 31 bytes");
  fails("A.mat B.csv --variant best", 2, "--variant best cannot run here");
  fails("A.mat B.csv --dtype i32", 2, "unknown gemm type 'i32'");
  fails("A.mat B.csv --header maybe", 2, "--header 'maybe' is not one of yes, no, auto");
  fails("A.mat B.csv --require-gpu", 3, "--require-gpu");
  fails("large large", 1, "the product overflows f64 in row 1, column 1");
  EXPECT_EQ(box.read("C.mat"), "precious");
  expect_failure("multiply A.mat B.csv -o C.xlsx", 2, "the extension of C.xlsx is not one of");
}

TEST_F(Multiply, PrintsNothingThatTheVerifierRejects) {
  expect_failure("multiply A.mat B.csv --variant empty --dtype f32", 1,
                 "empty gave no answer that can be trusted", "impostors");
}

}  // namespace
}  // namespace podium::driver
