// Where an answer goes, and in which format. All that can be wrong with that is found before the work.
#pragma once

#include <string>
#include <string_view>

#include "bench/matrices/options.hpp"
#include "harness/base/atomic_file.hpp"
#include "harness/core/dtype.hpp"
#include "harness/files/writer.hpp"

namespace podium {

class Output {
 public:
  /// The format is --format's, else the extension's. Throws UsageError if neither gives one.
  explicit Output(const OutputOptions& options);

  /// Whether it is standard output, and no format was asked for.
  [[nodiscard]] bool is_display() const { return how_.for_display; }

  /// Throws UsageError if the format cannot hold such a matrix.
  void require_room(std::int64_t rows, std::int64_t cols) const;

  /// A file is replaced in one step. `is_flat` makes a vector of one dimension in .npy.
  void write(const FileMatrix& matrix, DType dtype, bool is_flat = false) const;
  /// The same, but the file is replaced together with the other `files`.
  void stage(StagedFiles& files, const FileMatrix& matrix, DType dtype, bool is_flat) const;

 private:
  std::string path_;  ///< Empty for standard output.
  WriteOptions how_;
};

void print_answer(std::string_view text);

}  // namespace podium
