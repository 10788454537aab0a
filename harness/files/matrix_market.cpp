#include "harness/files/matrix_market.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <string>
#include <utility>
#include <vector>

#include "harness/files/allocate.hpp"
#include "harness/files/number.hpp"
#include "harness/files/number_reader.hpp"

namespace podium::files {
namespace {

using Complex = std::complex<double>;

enum class Object : std::uint8_t { matrix, vector };
enum class Format : std::uint8_t { coordinate, array };
enum class Field : std::uint8_t { real, complex, pattern };
enum class Symmetry : std::uint8_t { general, symmetric, skew, hermitian };

template <class Meaning, std::size_t Size>
using Keywords = std::array<std::pair<std::string_view, Meaning>, Size>;

constexpr Keywords<Object, 2> objects = {{{"matrix", Object::matrix}, {"vector", Object::vector}}};
constexpr Keywords<Format, 2> formats = {{{"coordinate", Format::coordinate}, {"array", Format::array}}};
constexpr Keywords<Field, 6> fields = {{{"real", Field::real},
                                        {"double", Field::real},
                                        {"integer", Field::real},
                                        {"unsigned-integer", Field::real},
                                        {"complex", Field::complex},
                                        {"pattern", Field::pattern}}};
constexpr Keywords<Symmetry, 4> symmetries = {{{"general", Symmetry::general},
                                               {"symmetric", Symmetry::symmetric},
                                               {"skew-symmetric", Symmetry::skew},
                                               {"hermitian", Symmetry::hermitian}}};

struct Header {
  Object object = Object::matrix;
  Format format = Format::coordinate;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  Extent extent;
  std::int64_t entries = 0;
};

/// Moves just past the word %%MatrixMarket, if only comments and titles come before it.
bool find_banner(Scanner& text) {
  Scanner numbers = text;
  numbers.skip_title();
  for (text.skip_white_space(); text.offset() < numbers.offset(); text.skip_white_space()) {
    // Were a banner with something stuck to its front overlooked, the entries would read as a table.
    std::string_view word = text.take_token();
    word.remove_prefix(std::min(word.find('%'), word.size()));
    const std::size_t percents = std::min(word.find_first_not_of('%'), word.size());
    word.remove_prefix(percents);
    if (percents == 2 && word.empty() && text.next_on_line()) word = text.take_token();
    if (percents > 0 && equals_in_any_case(word, "matrixmarket")) return true;
    text.take_line();
  }
  return false;
}

template <class Meaning, std::size_t Size>
Meaning take_keyword(Scanner& text, std::string_view what, const Keywords<Meaning, Size>& keywords) {
  const bool present = text.next_on_line();
  const std::size_t start = text.offset();
  const std::string_view word = present ? text.take_token() : "";
  std::string known;
  for (const auto& [keyword, meaning] : keywords) {
    if (equals_in_any_case(word, keyword)) return meaning;
    known += fmt::format("{}{}", known.empty() ? "" : ", ", keyword);
  }
  if (!present) text.fail(start, fmt::format("the banner lacks its {}: one of {}", what, known));
  text.fail(start, fmt::format("the {} {} is not one of {}", what, in_quotes(word), known));
}

Header read_banner(Scanner& text) {
  find_banner(text);
  Header header;
  header.object = take_keyword(text, "object", objects);
  header.format = take_keyword(text, "format", formats);
  text.next_on_line();
  const std::size_t field_offset = text.offset();
  header.field = take_keyword(text, "field", fields);
  header.symmetry = take_keyword(text, "symmetry", symmetries);
  if (header.format == Format::array && header.field == Field::pattern) {
    text.fail(field_offset, "a pattern needs the coordinate format");
  }
  text.take_line();
  return header;
}

void read_size_line(Scanner& text, Header& header, std::uint64_t max_bytes) {
  const bool has_cols = header.object == Object::matrix;
  const bool has_entries = header.format == Format::coordinate;
  if (!text.next_token()) text.fail(text.offset(), "the file ends before its size line");
  if (text.tokens_left_on_line() != 1 + int{has_cols} + int{has_entries}) {
    text.fail(text.offset(), fmt::format("the size line must be 'rows{}{}'", has_cols ? " columns" : "",
                                         has_entries ? " entries" : ""));
  }
  const auto take = [&](std::string_view what) {
    text.next_on_line();
    return text.take_count(what);
  };

  Extent& extent = header.extent;
  extent = {.is_complex = header.field == Field::complex, .offset = text.offset()};
  extent.rows = take("the number of rows");
  extent.cols = has_cols ? take("the number of columns") : 1;
  if (header.symmetry != Symmetry::general && extent.rows != extent.cols) {
    text.fail(extent.offset,
              fmt::format("a matrix with a symmetry must be square, not {}x{}", extent.rows, extent.cols));
  }
  check_extent(text, extent, max_bytes);

  if (has_entries) {
    header.entries = take("the number of entries");
  } else if (header.symmetry == Symmetry::general) {
    header.entries = extent.rows * extent.cols;
  } else {
    header.entries = extent.rows * (extent.rows + (header.symmetry == Symmetry::skew ? -1 : 1)) / 2;
  }
}

/// Reads the lines after the header, one entry each.
class EntryReader {
 public:
  EntryReader(const Scanner& body, const Header& header, const ReadOptions& options)
      : body_(body), text_(body), numbers_(body, options), header_(header) {}

  Reading read() && {
    // A file that is plainly too short is not worth the memory.
    if (std::cmp_greater(header_.entries, body_.rest().size())) fail_count(header_.extent.offset);
    matrix_ = allocate(text_, header_.extent);
    if (header_.format == Format::coordinate) {
      read_coordinates();
    } else {
      read_array();
    }
    if (text_.next_token()) fail_count(text_.offset());
    if (header_.symmetry != Symmetry::general) fill_in_mirror_images();
    Reading reading{.matrix = std::move(matrix_), .format = "Matrix Market"};
    numbers_.finish(reading);
    return reading;
  }

 private:
  void read_coordinates() {
    for (std::int64_t entry = 0; entry < header_.entries; ++entry) {
      begin_entry();
      const std::int64_t row = take_index("the row", matrix_.rows);
      const std::int64_t col = header_.object == Object::matrix ? take_index("the column", matrix_.cols) : 0;
      const Complex value = take_value(row, col);
      if (header_.symmetry != Symmetry::general && row != col && value != 0.0 && get(col, row) != 0.0) {
        text_.fail(entry_, fmt::format("both ({0}, {1}) and ({1}, {0}) are given, but the banner's symmetry "
                                       "implies one from the other; list one triangle, or write 'general'",
                                       row + 1, col + 1));
      }
      const Complex sum = get(row, col) + value;
      if (!std::isfinite(sum.real()) || !std::isfinite(sum.imag())) {
        text_.fail(entry_, fmt::format("the entries at ({}, {}) sum to infinity", row + 1, col + 1));
      }
      set(row, col, sum);
    }
  }

  /// Arrays go down the columns; with a symmetry, from the diagonal or, if skew, from just below it.
  void read_array() {
    for (std::int64_t col = 0; col < matrix_.cols; ++col) {
      std::int64_t row = header_.symmetry == Symmetry::general ? 0 : col;
      if (header_.symmetry == Symmetry::skew) ++row;
      for (; row < matrix_.rows; ++row) {
        begin_entry();
        set(row, col, take_value(row, col));
      }
    }
  }

  /// An entry may have come from either triangle.
  void fill_in_mirror_images() {
    for (std::int64_t i = 0; i < matrix_.rows; ++i) {
      for (std::int64_t j = 0; j < i; ++j) {
        if (get(i, j) != 0.0) {
          set(j, i, mirror_image(get(i, j)));
        } else if (get(j, i) != 0.0) {
          set(i, j, mirror_image(get(j, i)));
        }
      }
    }
  }

  [[nodiscard]] Complex mirror_image(Complex value) const {
    if (header_.symmetry == Symmetry::skew) return -value;
    return header_.symmetry == Symmetry::hermitian ? std::conj(value) : value;
  }

  void begin_entry() {
    if (!text_.next_token()) fail_count(header_.extent.offset);
    entry_ = text_.offset();
  }

  std::int64_t take_index(std::string_view what, std::int64_t size) {
    if (!text_.next_on_line()) fail_layout();
    const std::size_t start = text_.offset();
    const std::int64_t index = text_.take_count(what);
    if (index < 1 || index > size) {
      text_.fail(start, fmt::format("{} is {}, but must be from 1 to {}", what, index, size));
    }
    return index - 1;
  }

  double take_number() {
    if (!text_.next_on_line()) fail_layout();
    const Number value = numbers_.take(text_);
    if (value.is_complex) fail_layout();
    return value.re;
  }

  /// Takes the rest of the line.
  Complex take_value(std::int64_t row, std::int64_t col) {
    Complex value = header_.field == Field::pattern ? 1 : take_number();
    if (header_.field == Field::complex) value.imag(take_number());
    if (text_.next_on_line()) fail_layout();
    if (row == col && mirror_image(value) != value) {
      text_.fail(entry_, header_.symmetry == Symmetry::skew
                             ? "the diagonal of a skew-symmetric matrix must be zero"
                             : "the diagonal of a Hermitian matrix must be real");
    }
    return value;
  }

  [[nodiscard]] Complex get(std::int64_t row, std::int64_t col) const {
    const auto index = static_cast<std::size_t>(row * matrix_.cols + col);
    if (!matrix_.is_complex) return matrix_.values[index];
    return {matrix_.values[2 * index], matrix_.values[2 * index + 1]};
  }

  void set(std::int64_t row, std::int64_t col, Complex value) {
    const auto index = static_cast<std::size_t>(row * matrix_.cols + col);
    matrix_.values[matrix_.is_complex ? 2 * index : index] = value.real();
    if (matrix_.is_complex) matrix_.values[2 * index + 1] = value.imag();
  }

  [[noreturn]] void fail_count(std::size_t offset) const {
    text_.fail(offset, fmt::format("the header promises {} {}, but the file holds {}", header_.entries,
                                   header_.entries == 1 ? "entry" : "entries", body_.lines_left()));
  }

  [[noreturn]] void fail_layout() const {
    std::vector<std::string_view> parts;
    if (header_.format == Format::coordinate) parts.emplace_back("row");
    if (header_.format == Format::coordinate && header_.object == Object::matrix)
      parts.emplace_back("column");
    if (header_.field == Field::real) parts.emplace_back("value");
    if (header_.field == Field::complex) parts.emplace_back("real imaginary");
    text_.fail(text_.offset(), fmt::format("by the banner, each line must be '{}'{}", fmt::join(parts, " "),
                                           header_.format == Format::array ? ", column after column" : ""));
  }

  Scanner body_;
  Scanner text_;
  NumberReader numbers_;
  Header header_;
  FileMatrix matrix_;
  std::size_t entry_ = 0;  ///< Where the current entry begins.
};

}  // namespace

bool is_matrix_market(Scanner text) { return find_banner(text); }

Reading read_matrix_market(Scanner text, std::uint64_t max_bytes, const ReadOptions& options) {
  Header header = read_banner(text);
  read_size_line(text, header, max_bytes);
  return EntryReader(text, header, options).read();
}

}  // namespace podium::files
