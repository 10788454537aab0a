#include <limits>

#include "tests/files/reading.hpp"

namespace podium::reading {
namespace {

const std::string banner = "%%MatrixMarket matrix ";

TEST(MatrixMarket, GivesShapeAndField) {
  const FileMatrix matrix = read_text(banner + "array complex general\n1 2\n1 2\n3 4\n");
  EXPECT_EQ(matrix.rows, 1);
  EXPECT_EQ(matrix.cols, 2);
  EXPECT_TRUE(matrix.is_complex);
  EXPECT_EQ(matrix.values, Values({1, 2, 3, 4}));
}

TEST(MatrixMarket, ReadsArraysDownTheColumns) {
  expect_accepted({{"array real general\n2 3\n1\n2\n3\n4\n5\n6\n", {1, 3, 5, 2, 4, 6}},
                   {"array integer symmetric\n3 3\n1\n2\n3\n4\n5\n6\n", {1, 2, 3, 2, 4, 5, 3, 5, 6}},
                   {"array real skew-symmetric\n3 3\n1\n2\n3\n", {0, -1, -2, 1, 0, -3, 2, 3, 0}},
                   {"array real skew-symmetric\n1 1\n", {0}},
                   {"array complex symmetric\n2 2\n1 2\n3 4\n5 6\n", {1, 2, 3, 4, 3, 4, 5, 6}},
                   {"array complex skew-symmetric\n2 2\n3 4\n", {0, 0, -3, -4, 3, 4, 0, 0}},
                   {"array complex hermitian\n2 2\n1 0\n3 4\n5 0\n", {1, 0, 3, -4, 3, 4, 5, 0}}},
                  banner);
}

TEST(MatrixMarket, ReadsCoordinates) {
  expect_accepted({{"coordinate real general\n2 3 2\n2 1 5\n1 3 7\n", {0, 0, 7, 5, 0, 0}},
                   {"coordinate double general\n1 2 0\n", {0, 0}},
                   {"coordinate pattern general\n2 2 1\n1 2\n", {0, 1, 0, 0}},
                   {"coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n", {0, 1, 1, 1}},
                   {"coordinate integer skew-symmetric\n2 2 2\n2 1 5\n1 1 0\n", {0, -5, 5, 0}},
                   {"coordinate real hermitian\n2 2 1\n2 1 5\n", {0, 5, 5, 0}},
                   {"coordinate complex hermitian\n2 2 1\n2 1 3 4\n", {0, 0, 3, -4, 3, 4, 0, 0}},
                   {"coordinate complex hermitian\n2 2 1\n1 2 3 4\n", {0, 0, 3, 4, 3, -4, 0, 0}},
                   {"coordinate real general\n1 2 1\n1.0e0 2.0e0 5\n", {0, 5}}},
                  banner);
}

TEST(MatrixMarket, ReadsAVectorAsAColumn) {
  const FileMatrix matrix = read_text("%%MatrixMarket vector coordinate real general\n3 1\n2 5\n");
  EXPECT_EQ(matrix.rows, 3);
  EXPECT_EQ(matrix.values, Values({0, 5, 0}));
  expect_accepted({{"%%MatrixMarket vector array real general\n2\n4\n5\n", {4, 5}}});
}

TEST(MatrixMarket, SumsDuplicates) {
  expect_accepted({{"coordinate real general\n1 2 3\n1 1 2\n1 2 1\n1 1 3\n", {5, 1}},
                   {"coordinate real symmetric\n2 2 4\n2 1 1\n2 1 2\n1 1 4\n1 1 4\n", {8, 3, 3, 0}}},
                  banner);
  expect_refused(
      {{"coordinate real general\n1 1 2\n1 1 1e308\n1 1 1e308\n", "4:1: the entries at (1, 1) sum"}}, banner);
}

TEST(MatrixMarket, TakesTheBannerHoweverItIsWritten) {
  for (const std::string start :
       {"  %%MatrixMarket matrix", "%%matrixmarket MATRIX", "\uFEFF\r\n%%MatrixMarket\tmatrix",
        "%MatrixMarket matrix", "\x1B[1m%%MatrixMarket matrix", "%% MatrixMarket matrix",
        "% Exported\nA title\n%%MatrixMarket matrix"}) {
    expect_accepted({{start + " Array Real General\r\n%\r\n\r\n 1 2\r\n1D0 % one\r\n%\r\n+2\r\n", {1, 2}}});
  }
}

TEST(MatrixMarket, RefusesABadHeader) {
  expect_refused({{"sparse real general\n", "1:23: the format 'sparse' is not one of coordinate, array"},
                  {"array real\n1 1\n1\n", "1:33: the banner lacks its symmetry"},
                  {"array pattern general\n1 1\n", "1:29: a pattern needs the coordinate format"},
                  {"array real general\n% only\n", "3:1: the file ends before its size line"},
                  {"array real general\n1 1 1\n1\n", "2:1: the size line must be 'rows columns'"},
                  {"coordinate real general\n2 2\n", "2:1: the size line must be 'rows columns entries'"},
                  {"coordinate real general\n2 -2 0\n", "2:3: the number of columns must be a whole number"},
                  {"coordinate real general\n2 0 0\n", "2:1: a 2x0 matrix is empty"},
                  {"coordinate real symmetric\n2 3 0\n", "2:1: a matrix with a symmetry must be square"}},
                 banner);
}

TEST(MatrixMarket, RefusesAWrongCountWithBothCounts) {
  expect_refused(
      {{"coordinate real general\n2 2 3\n1 1 1\n",
        "2:1: the header promises 3 entries, but the file holds 1"},
       {"coordinate real general\n2 2 1\n1 1 1\n2 2 1\n%\n1 2 1\n",
        "4:1: the header promises 1 entry, but the file holds 3"},
       {"coordinate real general\n2 2 900000000000000000\n", "2:1: the header promises 900000000000000000 "},
       {"array real symmetric\n2 2\n1\n2\n2\n3\n",
        "6:1: the header promises 3 entries, but the file holds 4"},
       {"array real general\n2 2\n1\n2\n3\n", "2:1: the header promises 4 entries, but the file holds 3"}},
      banner);
}

TEST(MatrixMarket, RefusesEntriesThatContradictTheHeader) {
  expect_refused(
      {{"coordinate real general\n2 3 1\n0 1 1\n", "3:1: the row is 0, but must be from 1 to 2"},
       {"coordinate real general\n2 3 1\n1 4 1\n", "3:3: the column is 4, but must be from 1 to 3"},
       {"coordinate real general\n2 3 1\n1.5 1 1\n", "3:1: the row must be a whole number"},
       {"coordinate real general\n2 2 1\n1 1 inf\n", "3:5: 'inf' is not finite"},
       {"coordinate real general\n2 2 1\n1 1 1 2\n",
        "3:7: by the banner, each line must be 'row column value'"},
       {"coordinate complex general\n2 2 2\n1 1 1\n2 2 1\n", "3:6: by the banner, each line must be 'row"},
       {"array real general\n2 2\n1 2\n3 4\n", "3:3: by the banner, each line must be 'value', column after"},
       {"coordinate real symmetric\n2 2 2\n2 1 5\n1 2 5\n", "4:1: both (1, 2) and (2, 1) are given"},
       {"coordinate real skew-symmetric\n2 2 1\n1 1 5\n", "3:1: the diagonal of a skew-symmetric matrix"},
       {"array complex hermitian\n1 1\n1 1\n", "3:1: the diagonal of a Hermitian matrix must be real"}},
      banner);
}

TEST(MatrixMarket, RefusesATooLargeMatrixBeforeAllocating) {
  EXPECT_EQ(refusal(banner + "coordinate real general\n1048576 1048576 0\n"),
            "2:1: a dense 1048576x1048576 matrix needs 8 TiB, more than the limit of 1 GiB (--input-limit)");
  EXPECT_THAT(refusal(banner + "coordinate complex general\n2 2 0\n", 63),
              testing::HasSubstr("needs 64 bytes"));
  EXPECT_THAT(refusal(banner + "array real general\n4294967296 4294967296\n",
                      std::numeric_limits<std::uint64_t>::max()),
              testing::HasSubstr("more than the limit"));
}

}  // namespace
}  // namespace podium::reading
