#include "harness/files/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <iterator>
#include <stdexcept>

#include "harness/files/gzip.hpp"
#include "harness/files/npy.hpp"
#include "harness/files/number.hpp"

namespace podium {
namespace {

class TextWriter {
 public:
  TextWriter(const FileMatrix& matrix, const WriteOptions& options) : matrix_(matrix), options_(options) {}

  std::string table(char delimiter) && {
    for (std::int64_t i = 0; i < matrix_.rows; ++i) {
      for (std::int64_t j = 0; j < matrix_.cols; ++j) {
        entry(i * matrix_.cols + j);
        if (i == 0 && j == 0 && may_be_mistaken()) text_ += ".0";
        text_ += j + 1 < matrix_.cols ? delimiter : '\n';
      }
    }
    return std::move(text_);
  }

  std::string square() && {
    if (matrix_.rows != matrix_.cols) throw std::logic_error("square text for a matrix that is not square");
    text_ = fmt::format("{}\n", matrix_.rows);
    for (std::int64_t at = 0; at < matrix_.rows * matrix_.cols; ++at) {
      entry(at);
      text_ += '\n';
    }
    return std::move(text_);
  }

  std::string matrix_market() && {
    const std::int64_t parts = matrix_.is_complex ? 2 : 1;
    text_ = fmt::format("%%MatrixMarket matrix array {} general\n{} {}\n",
                        matrix_.is_complex ? "complex" : "real", matrix_.rows, matrix_.cols);
    for (std::int64_t j = 0; j < matrix_.cols; ++j) {
      for (std::int64_t i = 0; i < matrix_.rows; ++i) {
        for (std::int64_t p = 0; p < parts; ++p) {
          number(matrix_.values[(i * matrix_.cols + j) * parts + p]);
          text_ += p + 1 < parts ? ' ' : '\n';
        }
      }
    }
    return std::move(text_);
  }

 private:
  /// Whether a reader might take the first entry, just written, for an order or a size, for the start of a
  /// data frame's numbering, or for the whole part before a decimal comma.
  [[nodiscard]] bool may_be_mistaken() const {
    if (options_.for_display || text_.find_first_not_of("-0123456789") != std::string::npos) return false;
    const bool is_line = (matrix_.rows == 1) != (matrix_.cols == 1);
    const bool has_minus_zero =
        std::ranges::any_of(matrix_.values, [](double x) { return x <= 0 && x > -1 && std::signbit(x); });
    const bool has_count = matrix_.cols == 3 && matrix_.values[2] == static_cast<double>(matrix_.rows - 1);
    return is_line || has_count || text_ == "0" ||
           (matrix_.cols == 2 && options_.format == FileFormat::csv && has_minus_zero);
  }

  void entry(std::int64_t at) {
    if (!matrix_.is_complex) return number(matrix_.values[at]);
    number(matrix_.values[2 * at]);
    if (!std::signbit(matrix_.values[2 * at + 1])) text_ += '+';
    number(matrix_.values[2 * at + 1]);
    text_ += 'j';
  }

  void number(double value) {
    const auto out = std::back_inserter(text_);
    if (options_.decimals) {
      fmt::format_to(out, "{:.{}f}", value, *options_.decimals);
    } else if (options_.is_single && options_.for_display) {
      fmt::format_to(out, "{}", static_cast<float>(value));
    } else {
      fmt::format_to(out, "{}", value);
    }
  }

  const FileMatrix& matrix_;
  const WriteOptions& options_;
  std::string text_;
};

template <class T>
void append_values(std::string& bytes, const std::vector<double>& values) {
  bytes.reserve(bytes.size() + values.size() * sizeof(T));
  for (const double value : values) {
    bytes.append(std::bit_cast<std::array<char, sizeof(T)>>(static_cast<T>(value)).data(), sizeof(T));
  }
}

/// Version 1.0, whose header is padded so that the data begin at a multiple of 64 bytes.
std::string npy(const FileMatrix& matrix, const WriteOptions& options) {
  constexpr std::size_t alignment = 64;
  constexpr std::size_t preamble_bytes = 10;
  std::string header =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({},{}), }}",
                  std::endian::native == std::endian::little ? '<' : '>', matrix.is_complex ? 'c' : 'f',
                  (options.is_single ? 4 : 8) * (matrix.is_complex ? 2 : 1),
                  options.is_flat ? matrix.rows * matrix.cols : matrix.rows,
                  options.is_flat ? "" : fmt::format(" {}", matrix.cols));
  header.append(alignment - 1 - (preamble_bytes + header.size()) % alignment, ' ') += '\n';

  std::string bytes(files::npy_magic);
  bytes += {1, 0, static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
  bytes += header;
  if (options.is_single) {
    append_values<float>(bytes, matrix.values);
  } else {
    append_values<double>(bytes, matrix.values);
  }
  return bytes;
}

std::string plain_bytes(const FileMatrix& matrix, const WriteOptions& options) {
  switch (options.format) {
    case FileFormat::table:
      return TextWriter(matrix, options).table(' ');
    case FileFormat::csv:
      return TextWriter(matrix, options).table(',');
    case FileFormat::tsv:
      return TextWriter(matrix, options).table('\t');
    case FileFormat::square:
      return TextWriter(matrix, options).square();
    case FileFormat::matrix_market:
      return TextWriter(matrix, options).matrix_market();
    case FileFormat::npy:
      break;
  }
  return npy(matrix, options);
}

}  // namespace

std::optional<FileFormat> find_file_format(std::string_view name) {
  if (files::equals_in_any_case(name, "dat")) return FileFormat::table;
  if (files::equals_in_any_case(name, "mm")) return FileFormat::matrix_market;
  for (std::size_t i = 0; i < file_format_names.size(); ++i) {
    if (files::equals_in_any_case(name, file_format_names.at(i))) return static_cast<FileFormat>(i);
  }
  return std::nullopt;
}

std::string matrix_bytes(const FileMatrix& matrix, const WriteOptions& options) {
  return options.gzipped ? files::gzip(plain_bytes(matrix, options)) : plain_bytes(matrix, options);
}

}  // namespace podium
