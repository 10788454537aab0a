// A user's matrix in memory. MatrixSource reads one, and matrix_bytes writes one.
#pragma once

#include <cstdint>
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

}  // namespace podium
