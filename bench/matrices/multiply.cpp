// `podium multiply`: the product of two of the user's matrices.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "bench/matrices/computation.hpp"
#include "bench/matrices/output.hpp"
#include "harness/base/error.hpp"

namespace podium {
namespace {

/// Infinity is the right answer to the verifier, but no file of numbers can hold it.
void require_finite(const FileMatrix& product, DType dtype) {
  const auto bad = std::ranges::find_if_not(product.values, [](double x) { return std::isfinite(x); });
  if (bad == product.values.end()) return;
  const std::int64_t at = (bad - product.values.begin()) / (product.is_complex ? 2 : 1);
  throw NoAnswer(fmt::format("the product overflows {} in row {}, column {}", name_of(dtype),
                             at / product.cols + 1, at % product.cols + 1));
}

int multiply(const MatrixOptions& options) {
  const Output output(options.output);
  Computation computation("gemm", options);
  std::vector<Reading> readings = read_operands(computation.request(), options.input);
  const bool has_flat = std::ranges::any_of(readings, &Reading::is_flat);
  std::vector<FileMatrix> files = matrices_of(std::move(readings));
  const FileMatrix& a = files.at(0);
  const FileMatrix& b = files.at(1);
  if (a.cols != b.rows) {
    throw UsageError(fmt::format("cannot multiply {} ({}x{}) by {} ({}x{}): {} columns meet {} rows", a.name,
                                 a.rows, a.cols, b.name, b.rows, b.cols, a.cols, b.rows));
  }
  output.require_room(a.rows, b.cols);

  const DType dtype = computation.plan(files).dtype;
  const auto results = computation.run(files);
  require_finite(results.at("C"), dtype);
  output.write(results.at("C"), dtype, has_flat && (a.rows == 1 || b.cols == 1));
  return 0;
}

Action declare(CLI::App& app) {
  const auto options = std::make_shared<MatrixOptions>();
  options->declare(
      app, {.least_operands = 2,
            .most_operands = 2,
            .operands_help = "A and B",
            .output_name = "FILE",
            .output_help = "Write the product in the format of this file's extension, and do not print it"});
  return [options] { return multiply(*options); };
}

const RegisterCommand registration({
    .name = "multiply",
    .summary = "Multiply two matrix files",
    .examples = R"(Examples:
  podium multiply A.csv B.npy
  podium multiply A.mtx.gz B.mtx -o C.npy --dtype f32
  podium multiply A.mat B.mat -o C.mat --decimals 4)",
    .position = 80,
    .declare = declare,
});

}  // namespace
}  // namespace podium
