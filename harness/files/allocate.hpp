// The one place where a size that a file claims becomes memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/core/matrix_file.hpp"
#include "harness/files/number.hpp"
#include "harness/files/scanner.hpp"

namespace podium::files {

/// What a header says of the matrix, and where in the text it does so.
struct Extent {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  bool is_complex = false;
  std::size_t offset = 0;
};

/// As in "the limit of 2 GiB (--input-limit)".
std::string describe_limit(std::uint64_t max_bytes);

/// Why the matrix cannot be held: it is empty, or needs more than `max_bytes`. If there is no objection,
/// rows * cols cannot overflow.
std::string objection_to(const Extent& extent, std::uint64_t max_bytes);

/// Fails with that objection.
void check_extent(const Scanner& text, const Extent& extent, std::uint64_t max_bytes);

/// A matrix of zeros, for an extent that has been checked.
FileMatrix allocate(const Scanner& text, const Extent& extent);

/// Collects entries by rows. They are real until the first complex one.
class MatrixBuilder {
 public:
  /// Checks `most` and reserves room for it.
  MatrixBuilder(const Scanner& text, const Extent& most, std::uint64_t max_bytes);

  void append(Number value) {
    if (value.is_complex && !most_.is_complex) become_complex();
    values_.push_back(value.re);
    if (most_.is_complex) values_.push_back(value.im);
  }

  [[nodiscard]] std::int64_t size() const { return std::ssize(values_) >> (most_.is_complex ? 1 : 0); }
  FileMatrix to_matrix(std::int64_t cols) &&;

 private:
  void become_complex();

  Scanner text_;
  Extent most_;
  std::uint64_t max_bytes_;
  std::vector<double> values_;
};

}  // namespace podium::files
