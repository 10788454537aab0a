// A matrix as the bytes of a file, in every format that Podium reads.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "harness/core/matrix_file.hpp"

namespace podium {

enum class FileFormat : std::uint8_t { table, csv, tsv, square, matrix_market, npy };

/// In the order of FileFormat. Each is also the format's usual extension.
inline constexpr std::array<std::string_view, 6> file_format_names = {"txt", "csv", "tsv",
                                                                      "mat", "mtx", "npy"};

struct WriteOptions {
  FileFormat format = FileFormat::table;
  bool gzipped = false;
  std::optional<int> decimals;  ///< Without it, the fewest digits that read back exactly.
  bool is_single = false;       ///< Every value is a float, and .npy stores it as one.
  bool is_flat = false;         ///< One row or column, which .npy stores with one dimension.
  bool for_display = false;     ///< Spends no digit on reading back: a float gets just a float's digits.
};

/// From a name or an extension without its dot, in any case.
std::optional<FileFormat> find_file_format(std::string_view name);

/// Square text takes only a square matrix.
std::string matrix_bytes(const FileMatrix& matrix, const WriteOptions& options);

}  // namespace podium
