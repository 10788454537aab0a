// The problem `solve`: X from A·X = B, by elimination with partial pivoting. Its shape is {n, right-hand
// sides}.
#include "harness/core/problem.hpp"

#include <fmt/format.h>

#include "harness/base/error.hpp"
#include "harness/core/registry.hpp"
#include "reference/solve/cases.hpp"
#include "reference/solve/submission.hpp"
#include "reference/solve/verifier.hpp"

namespace podium {
namespace {

using enum DType;

class SolveProblem final : public Problem {
 public:
  SolveProblem()
      : Problem({.name = "solve",
                 .summary = "x from A·x = b, by elimination with partial pivoting",
                 .size_syntax = "N, or NxR for R right-hand sides",
                 .types = {f64, f32, cf64, cf32},
                 .error_unit = "u·(‖A‖‖x‖+‖b‖)",
                 .beyond_vendors = {"nan_entry", "inf_entry"},
                 .entry_point = solve_entry_point()}) {}

  [[nodiscard]] std::optional<Shape> shape_from(const std::vector<Index>& numbers) const override {
    if (numbers.size() == 1) return Shape{numbers[0], 1};
    return numbers.size() == 2 ? std::optional(numbers) : std::nullopt;
  }

  [[nodiscard]] std::string shape_name(const Shape& shape) const override {
    return shape.at(1) == 1 ? fmt::to_string(shape[0]) : fmt::format("{}x{}", shape[0], shape[1]);
  }

  [[nodiscard]] std::vector<Operand> operands(const Task& task) const override {
    const Index n = task.shape.at(0);
    return {{"A", task.dtype, n, n, Role::consumed},
            {"b", task.dtype, n, task.shape.at(1), Role::in_out},
            {"info", i32, 1, 1, Role::status}};
  }

  [[nodiscard]] Work work(const Task& task) const override {
    const auto n = static_cast<double>(task.shape.at(0));
    const auto sides = static_cast<double>(task.shape.at(1));
    const auto element_bytes = static_cast<double>(size_of(task.dtype));
    return {.flops = (is_complex_dtype(task.dtype) ? 4 : 1) * (2 * n * n * n / 3 + 2 * n * n * sides),
            .bytes = (n * n + 2 * n * sides) * element_bytes,
            .reference_bytes = n * n * element_bytes + n * sides * (3 * element_bytes + 16)};
  }

  [[nodiscard]] std::vector<Task> check_cases(DType dtype) const override { return solve_cases(dtype); }

  void shape_inputs(const Task& task, std::uint64_t seed, const Operands& inputs) const override {
    shape_solve_inputs(task, seed, inputs);
  }

  /// Without a second file the right-hand side is random.
  [[nodiscard]] Shape shape_of_files(std::span<const FileMatrix> files,
                                     std::string_view /*op*/) const override {
    const FileMatrix& a = files.front();
    if (a.rows != a.cols) {
      throw UsageError(fmt::format("{} is {}x{}, and solve needs a square matrix", a.name, a.rows, a.cols));
    }
    if (files.size() == 1) return {a.rows, 1};
    const FileMatrix& b = files.back();
    if (b.rows == a.rows) return {a.rows, b.cols};
    throw UsageError(fmt::format("{} has {} rows, and {} has {}", a.name, a.rows, b.name, b.rows));
  }

  [[nodiscard]] const FileMatrix* file_for(std::size_t operand,
                                           std::span<const FileMatrix> files) const override {
    return operand < files.size() ? &files[operand] : nullptr;
  }

  [[nodiscard]] std::unique_ptr<Verifier> verifier(const Task& task, const Operands& inputs,
                                                   Checker& /*checker*/) const override {
    return make_solve_verifier(task, inputs);
  }

  /// A submission has one right-hand side, and no way to report that a system has no solution.
  [[nodiscard]] std::optional<Task> for_submissions(Task task) const override {
    if (planted_zero_column(task) > 0 || has_non_finite_entry(task)) return std::nullopt;
    task.shape.at(1) = 1;
    return task;
  }

  [[nodiscard]] std::optional<Starter> starter(DType dtype, bool cuda) const override {
    return solve_starter(dtype, cuda);
  }
};

const RegisterProblem registration(std::make_shared<SolveProblem>());

}  // namespace
}  // namespace podium
