// Every matrix format, since the content tells them apart. What is read must be whole and finite, and must
// survive a writer.
#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <utility>

#include "harness/base/error.hpp"
#include "harness/files/matrix_source.hpp"
#include "harness/files/writer.hpp"
#include "tests/fuzz/target.hpp"

namespace podium::fuzz {
namespace {

constexpr std::uint64_t max_bytes = 1 << 16;

/// The last two bytes choose, so that a seed is still an ordinary file.
ReadOptions options_from(std::string_view bytes) {
  unsigned rest = 0;
  for (const char c : bytes.substr(bytes.size() - std::min<std::size_t>(bytes.size(), 2))) {
    rest = rest << 8U | static_cast<unsigned char>(c);
  }
  const auto choose = [&]<class T>(std::initializer_list<T> choices) {
    return std::data(choices)[std::exchange(rest, rest / choices.size()) % choices.size()];
  };
  using Mark = std::optional<char>;
  using Answer = std::optional<bool>;
  using Count = std::optional<std::int64_t>;
  using Layout = std::optional<TextLayout>;
  return {.layout = choose({Layout(), Layout(), Layout(TextLayout::square), Layout(TextLayout::table)}),
          .delimiter = choose({Mark(), Mark(), Mark(','), Mark(';'), Mark('\t'), Mark('|'), Mark(' ')}),
          .decimal_mark = choose({Mark(), Mark('.'), Mark(',')}),
          .has_header = choose({Answer(), Answer(true), Answer(false)}),
          .index_columns = choose({Count(), Count(0), Count(1), Count(2)}),
          .skipped_lines = choose({0, 1}),
          .expect = choose({Expect::matrix, Expect::system, Expect::matrix_or_system})};
}

std::optional<FileMatrix> read(std::string_view bytes, const ReadOptions& options) {
  try {
    const MatrixSource source("input", bytes, max_bytes);
    static_cast<void>(source.has_two_layouts(options));
    FileMatrix matrix = source.read(options).matrix;
    require(matrix.rows > 0 && matrix.cols > 0, "the matrix is not empty");
    require(std::ssize(matrix.values) == matrix.rows * matrix.cols * (matrix.is_complex ? 2 : 1),
            "it is whole");
    require(std::ranges::all_of(matrix.values, [](double x) { return std::isfinite(x); }), "it is finite");
    require(matrix.values.size() * sizeof(double) <= max_bytes, "it keeps the limit");
    return matrix;
  } catch (const UsageError& error) {
    require(std::string_view(error.what()).starts_with("input:"), "a refusal names the file");
    return std::nullopt;
  }
}

void require_round_trip(const FileMatrix& matrix, FileFormat format) {
  constexpr std::size_t most_values = 256;
  if (matrix.values.size() > most_values || (format == FileFormat::square && matrix.rows != matrix.cols))
    return;
  const std::optional<FileMatrix> again = read(matrix_bytes(matrix, {.format = format}), {});
  require(again && again->rows == matrix.rows && again->cols == matrix.cols && again->values == matrix.values,
          "what is written reads back");
}

}  // namespace

bool try_input(std::string_view bytes) {
  read(bytes, options_from(bytes));
  const std::optional<FileMatrix> matrix = read(bytes, {});
  if (matrix) require_round_trip(*matrix, static_cast<FileFormat>(bytes.size() % file_format_names.size()));
  return matrix.has_value();
}

}  // namespace podium::fuzz
