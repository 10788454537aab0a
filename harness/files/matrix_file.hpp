// Reads a user's matrix. The format is told by the file's content, never by its name.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace podium {

/// A dense, row-major matrix of finite numbers.
struct FileMatrix {
  std::string name;  ///< The path as the user gave it.
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  bool is_complex = false;
  std::vector<double> values;  ///< Real and imaginary parts alternate if the matrix is complex.
};

/// Throws UsageError, with file, line and column, for a file that is malformed, holds NaN or Inf, or
/// describes a matrix of more than `max_bytes`. That last check comes before the matrix is allocated.
FileMatrix read_matrix_file(const std::filesystem::path& path, std::uint64_t max_bytes);

}  // namespace podium
