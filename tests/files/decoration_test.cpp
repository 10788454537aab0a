// A seeded property: a matrix that is saved with random decoration is read back exactly or gets a message,
// and the options that messages advise lead to that matrix or to another message.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <optional>
#include <random>
#include <regex>

#include "tests/files/reading.hpp"

namespace podium::reading {
namespace {

using Line = std::vector<std::string>;

struct Outcome {
  std::optional<FileMatrix> matrix;
  std::string message;
};

Outcome outcome_of(const std::string& text, const ReadOptions& options) {
  try {
    const Reading reading = read_fully(text, options);
    return {reading.matrix, fmt::to_string(fmt::join(reading.warnings, "\n"))};
  } catch (const UsageError& error) {
    return {std::nullopt, error.what()};
  }
}

class Decoration : public testing::Test {
 protected:
  int below(int limit) { return static_cast<int>(random_() % limit); }
  std::string any_of(const Line& choices) { return choices[below(static_cast<int>(choices.size()))]; }

  /// Makes a new matrix, and its cells.
  void start() {
    delimiter = any_of({",", ";", "\t", " "});
    const std::string mark = delimiter == ";" && below(2) == 0 ? "," : ".";
    wanted = {.rows = 3 + below(9), .cols = 3 + below(4)};
    lines.assign(wanted.rows, {});
    for (Line& line : lines) {
      while (std::ssize(line) < wanted.cols) {
        const int eighths = below(16000) - 8000;
        wanted.values.push_back(eighths / 8.0);
        line.push_back(fmt::format("{:.4f}", eighths / 8.0));
        line.back().replace(line.back().find('.'), 1, mark);
      }
    }
    header_lines = index_columns = 0;
  }

  /// Names, or numbers from one of the usual starts.
  Line names(std::int64_t count, const std::string& stem) {
    const int start = std::array{0, 1, 1995}.at(below(3));
    const std::string format = any_of({"{1}", "\"{1}\"", "{0}{1}", "\"{0} {1}\""});
    Line all;
    for (int i = 0; i < count; ++i) all.push_back(fmt::format(fmt::runtime(format), stem, start + i));
    return all;
  }

  void add_header() {
    lines.insert(lines.begin(), names(wanted.cols, "col"));
    header_lines = 1;
  }

  void add_index() {
    const Line index = names(wanted.rows, "row");
    for (std::int64_t i = 0; i < wanted.rows; ++i)
      lines[header_lines + i].insert(lines[header_lines + i].begin(), index[i]);
    if (header_lines > 0)
      lines[0].insert(lines[0].begin(), any_of({delimiter == " " ? "\"\"" : "", "id", "step"}));
    ++index_columns;
  }

  void add_total() {
    Line total(index_columns, any_of({"Total", "Yhteensa"}));
    for (std::int64_t j = 0; j < wanted.cols; ++j) {
      double sum = 0;
      for (std::int64_t i = 0; i < wanted.rows; ++i) sum += wanted.values[i * wanted.cols + j];
      total.push_back(fmt::format("{:.4f}", sum));
    }
    lines.push_back(total);
  }

  void damage() {
    const int row = header_lines + (below(2) == 0 ? 0 : below(static_cast<int>(wanted.rows)));
    const int column = index_columns + below(static_cast<int>(wanted.cols));
    lines[row][column] =
        any_of({"#DIV/0!", "#N/A", "NaN", "NA", "12 %", "12%", "$12", "1O", delimiter == " " ? "\"\"" : ""});
  }

  std::string saved() {
    const std::string line_end = any_of({"\n", "\r\n", "\n\n", "\n# note\n"});
    std::string text = any_of({"", "\uFEFF"}) + any_of({"", "", "Results\n", "Results of run B\n\n"});
    for (const Line& line : lines) text += fmt::format("{}{}", fmt::join(line, delimiter), line_end);
    return text;
  }

  [[nodiscard]] bool is_right(const Outcome& outcome) const {
    return outcome.matrix && outcome.matrix->rows == wanted.rows && outcome.matrix->values == wanted.values;
  }

  FileMatrix wanted;
  std::vector<Line> lines;
  std::string delimiter;
  int header_lines = 0;
  int index_columns = 0;

 private:
  std::mt19937_64 random_{25};
};

/// Takes the first piece of advice that leaves something out, if there is one.
bool follow_advice(const std::string& message, ReadOptions& options) {
  static const std::regex advice("--header yes|--index (yes|[0-9])|--skip-lines ([0-9]+)");
  std::smatch found;
  if (!std::regex_search(message, found, advice)) return false;
  if (found[2].matched) return std::exchange(options.skipped_lines, std::stoi(found[2])) == 0;
  if (!found[1].matched) return !std::exchange(options.has_header, true).has_value();
  return !std::exchange(options.index_columns, found[1] == "yes" ? 1 : std::stoi(found[1])).has_value();
}

TEST_F(Decoration, IsLeftOutAtOnceOrByFollowingTheAdvice) {
  constexpr int trials = 3000;
  int right_at_once = 0;
  int refused = 0;
  for (int trial = 0; trial < trials; ++trial) {
    start();
    if (below(2) == 0) add_header();
    if (below(2) == 0) add_index();
    const std::string text = saved();
    ReadOptions options;
    Outcome outcome = outcome_of(text, options);
    right_at_once += is_right(outcome) ? 1 : 0;
    while (follow_advice(outcome.message, options)) outcome = outcome_of(text, options);
    ASSERT_TRUE(is_right(outcome) || !outcome.matrix) << outcome.message << "\n" << text;
    refused += outcome.matrix ? 0 : 1;
  }
  EXPECT_GT(right_at_once, trials / 2);
  EXPECT_LT(refused, trials / 20);
}

TEST_F(Decoration, NeverHidesATotalOrADamagedCell) {
  for (int trial = 0; trial < 3000; ++trial) {
    start();
    if (below(2) == 0) add_header();
    for (int count = below(3); count > 0; --count) add_index();
    if (below(3) > 0) {
      damage();
    } else {
      add_total();
    }
    const std::string text = saved();
    ReadOptions options;
    for (bool goes_on = true; goes_on;) {
      const Outcome outcome = outcome_of(text, options);
      ASSERT_NE(outcome.message, "") << text;
      goes_on = follow_advice(outcome.message, options);
    }
  }
}

}  // namespace
}  // namespace podium::reading
