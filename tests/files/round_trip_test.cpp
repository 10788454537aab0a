// Seeded properties: what is written reads back bit for bit, and the ways in which people save a table do not
// change it.
#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <random>

#include "harness/files/gzip.hpp"
#include "harness/files/writer.hpp"
#include "tests/files/reading.hpp"

namespace podium::reading {
namespace {

class RoundTrip : public testing::Test {
 protected:
  std::int64_t below(std::int64_t limit) { return static_cast<std::int64_t>(random_() % limit); }
  bool one_in(std::int64_t count) { return below(count) == 0; }
  std::string any_of(const std::vector<std::string>& choices) { return choices[below(std::ssize(choices))]; }

  /// Small whole numbers are the ones that a reader might take for an order, a header or an index.
  double value(std::int64_t kind) {
    if (kind == 0) return static_cast<double>(one_in(4) ? below(24000) - 12000 : below(3));
    if (kind == 1) return std::array{0.0, -0.0, 1.0, 2.0, 0.5, 1.234, 1e22}.at(below(7));
    if (kind == 2) return std::uniform_real_distribution<float>(-1000, 1000)(random_);
    const auto any = std::bit_cast<double>(random_());
    return std::isfinite(any) ? any : 0x1p-1074;
  }

  FileMatrix matrix(std::int64_t rows, std::int64_t cols, std::int64_t kind) {
    FileMatrix made{.rows = rows, .cols = cols, .is_complex = one_in(4)};
    made.values.resize(rows * cols * (made.is_complex ? 2 : 1));
    for (double& x : made.values) x = value(kind);
    return made;
  }

  static testing::AssertionResult reads_as(const std::string& bytes, const FileMatrix& wanted) {
    try {
      const FileMatrix found = read_text(bytes);
      if (found.rows == wanted.rows && found.cols == wanted.cols && found.is_complex == wanted.is_complex &&
          std::memcmp(found.values.data(), wanted.values.data(), 8 * wanted.values.size()) == 0) {
        return testing::AssertionSuccess();
      }
      return testing::AssertionFailure() << "misread: " << testing::PrintToString(bytes);
    } catch (const UsageError& error) {
      return testing::AssertionFailure() << error.what() << ": " << testing::PrintToString(bytes);
    }
  }

 private:
  std::mt19937_64 random_{9};
};

TEST_F(RoundTrip, EveryFormatGivesBackEveryBit) {
  for (int trial = 0; trial < 3000; ++trial) {
    const auto format = static_cast<FileFormat>(trial % file_format_names.size());
    const std::int64_t rows = 1 + below(5);
    const std::int64_t cols = format == FileFormat::square ? rows : 1 + below(one_in(50) ? 100 : 5);
    const std::int64_t kind = below(4);
    const FileMatrix written = matrix(rows, cols, kind);
    ASSERT_TRUE(reads_as(
        matrix_bytes(written, {.format = format, .gzipped = one_in(20), .is_single = kind == 2}), written));
  }
}

TEST_F(RoundTrip, HowATableIsSavedDoesNotChangeIt) {
  for (int trial = 0; trial < 1000; ++trial) {
    const FileMatrix written = matrix(2 + below(4), 2 + below(one_in(50) ? 100 : 4), 2 + below(2));
    const std::string delimiter = any_of({",", ", ", ";", "\t", " ", "   "});
    const bool is_spaced = delimiter.starts_with(' ');
    const std::string line_end =
        (one_in(4) ? delimiter : "") + any_of({"\n", "\r\n", "\r", "\n\n", "\n# note, 1\n"});
    const std::string quote = any_of({"", "", "\""});
    const std::string mark = any_of({".", delimiter.starts_with(',') && quote.empty() ? "." : ","});
    const std::string minus = any_of({"-", "-", "\u2212"});
    const std::string letter = any_of({"e", "E", "D"});
    const auto spell = [&](double x, const char* plus) {
      std::string text = fmt::format("{:.16e}", std::fabs(x));
      text.replace(text.find('e'), 1, letter).replace(1, 1, mark);
      return (std::signbit(x) ? minus : plus) + text;
    };

    const bool has_header = one_in(2);
    const std::string index = any_of({"", "", "row", has_header && !is_spaced ? "number" : ""});
    std::string text = any_of({"", "\uFEFF"}) + any_of({"", "", "Results\n", "Results of run B, final\n\n"});
    if (has_header) {
      if (!index.empty()) text += (is_spaced ? "name" : "") + delimiter;
      for (std::int64_t j = 0; j < written.cols; ++j)
        text += fmt::format("{0}{1}x{2}{1}", j > 0 ? delimiter : "", quote, j);
      text += line_end;
    }
    for (std::int64_t at = 0; at < written.rows * written.cols; ++at) {
      if (at % written.cols == 0 && !index.empty()) {
        text += fmt::format("{}{}{}", index == "row" ? "r" : "", at / written.cols, delimiter);
      }
      const std::string number = written.is_complex ? spell(written.values[2 * at], "") +
                                                          spell(written.values[2 * at + 1], "+") + "j"
                                                    : spell(written.values[at], one_in(5) ? "+" : "");
      text += fmt::format("{0}{1}{0}{2}", quote, number, (at + 1) % written.cols == 0 ? line_end : delimiter);
    }
    ASSERT_TRUE(reads_as(one_in(20) ? files::gzip(text) : text, written));
  }
}

TEST(Writer, WritesEachFormatAsOthersExpectIt) {
  const FileMatrix matrix{.rows = 2, .cols = 2, .values = {1, -2.5, 1e-7, 4}};
  EXPECT_EQ(matrix_bytes(matrix, {}), "1 -2.5\n1e-07 4\n");
  EXPECT_EQ(matrix_bytes(matrix, {.format = FileFormat::csv}), "1,-2.5\n1e-07,4\n");
  EXPECT_EQ(matrix_bytes(matrix, {.format = FileFormat::tsv, .decimals = 1}), "1.0\t-2.5\n0.0\t4.0\n");
  EXPECT_EQ(matrix_bytes(matrix, {.format = FileFormat::square, .decimals = 4}),
            "2\n1.0000\n-2.5000\n0.0000\n4.0000\n");
  EXPECT_EQ(matrix_bytes(matrix, {.format = FileFormat::matrix_market}),
            "%%MatrixMarket matrix array real general\n2 2\n1\n1e-07\n-2.5\n4\n");
  const std::string npy = matrix_bytes(matrix, {.format = FileFormat::npy, .is_single = true});
  EXPECT_EQ(npy.size(), 128 + 4 * sizeof(float));
  EXPECT_THAT(npy.substr(10),
              testing::StartsWith("{'descr': '<f4', 'fortran_order': False, 'shape': (2, 2), } "));
  EXPECT_EQ(npy.at(127), '\n');

  const FileMatrix single{.rows = 1, .cols = 1, .is_complex = true, .values = {0.1F, -2}};
  EXPECT_EQ(matrix_bytes(single, {.is_single = true}), "0.10000000149011612-2j\n");
  EXPECT_EQ(matrix_bytes(single, {.is_single = true, .for_display = true}), "0.1-2j\n");
}

}  // namespace
}  // namespace podium::reading
