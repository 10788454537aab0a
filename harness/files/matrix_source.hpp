// A user's file, unpacked and decoded, which can then be read in more than one way.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "harness/files/read_options.hpp"
#include "harness/files/reading.hpp"
#include "harness/files/scanner.hpp"

namespace podium {

/// All members throw UsageError for a file that they cannot use. Neither the matrix nor the unpacked file may
/// exceed `max_bytes`.
class MatrixSource {
 public:
  /// The path "-" is standard input.
  MatrixSource(const std::filesystem::path& path, std::uint64_t max_bytes);
  /// `bytes` must outlive the source.
  MatrixSource(std::string name, std::string_view bytes, std::uint64_t max_bytes);
  MatrixSource(const MatrixSource&) = delete;
  MatrixSource& operator=(const MatrixSource&) = delete;

  [[nodiscard]] Reading read(const ReadOptions& options = {}) const;

  /// Whether it is one row or column of text, which may read both as square text and as a table.
  [[nodiscard]] bool has_two_layouts(const ReadOptions& options) const;

 private:
  void open(std::string_view bytes);
  [[nodiscard]] files::Scanner text(const ReadOptions& options) const;

  std::string name_;
  std::uint64_t max_bytes_;
  std::string storage_;  ///< The file, once read, unpacked or decoded.
  std::string_view content_;
  bool is_npy_ = false;
};

}  // namespace podium
