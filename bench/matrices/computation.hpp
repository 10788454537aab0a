// One verified answer for the user's files, by the path that every measurement takes.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "bench/matrices/inputs.hpp"

namespace podium {

class Computation {
 public:
  /// Refuses a type or a variant that the problem lacks. `options` must outlive it.
  Computation(std::string_view problem, const MatrixOptions& options);

  /// For read_operands.
  [[nodiscard]] InputRequest request() const;

  /// Settles the type and the shape, and rounds the files' entries to that type. Throws UsageError if they do
  /// not fit it, or each other.
  const Task& plan(std::vector<FileMatrix>& files);

  /// The results by their operands' names, after a line on stderr that ends with `remark`. Throws NoAnswer
  /// rather than return what the verifier has not passed.
  [[nodiscard]] std::map<std::string, FileMatrix> run(std::span<const FileMatrix> files,
                                                      std::string_view remark = "") const;

 private:
  const Problem& problem_;
  const MatrixOptions& options_;
  std::optional<DType> dtype_;
  const Variant* named_ = nullptr;
  Task task_;
};

/// Whether the type's results are floats, or narrower.
constexpr bool is_single(DType dtype) { return dtype != DType::f64 && dtype != DType::cf64; }

}  // namespace podium
