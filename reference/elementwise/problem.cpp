// The problems `add`, `sub`, `mul` and `div`: C = A ∘ B, element by element. Their shape is {rows, columns}.
#include "harness/core/problem.hpp"

#include <fmt/format.h>

#include "harness/base/error.hpp"
#include "harness/core/registry.hpp"
#include "reference/elementwise/cases.hpp"
#include "reference/elementwise/submission.hpp"
#include "reference/elementwise/verifier.hpp"

namespace podium {
namespace {

using enum DType;

class ElementwiseProblem final : public Problem {
 public:
  ElementwiseProblem(const char* name, char symbol)
      : Problem({.name = name,
                 .summary = fmt::format("C = A {} B, element by element", symbol),
                 .size_syntax = "N or MxN",
                 .types = {f32, f64, i32},
                 .error_unit = "wrong elements",
                 .default_size = "4096",
                 .rate_in_bytes = true,
                 .entry_point = elementwise_entry_point(symbol)}),
        symbol_(symbol) {}

  [[nodiscard]] std::optional<Shape> shape_from(const std::vector<Index>& numbers) const override {
    if (numbers.size() == 1) return Shape(2, numbers[0]);
    return numbers.size() == 2 ? std::optional(numbers) : std::nullopt;
  }

  [[nodiscard]] std::vector<Operand> operands(const Task& task) const override {
    const Index rows = task.shape.at(0);
    const Index cols = task.shape.at(1);
    return {{"A", task.dtype, rows, cols},
            {"B", task.dtype, rows, cols},
            {"C", task.dtype, rows, cols, Role::output}};
  }

  [[nodiscard]] Work work(const Task& task) const override {
    const double elements = static_cast<double>(task.shape.at(0)) * static_cast<double>(task.shape.at(1));
    return {.flops = elements, .bytes = 3 * elements * static_cast<double>(size_of(task.dtype))};
  }

  [[nodiscard]] std::vector<Task> check_cases(DType dtype) const override {
    return elementwise_cases(info.name, dtype);
  }

  void shape_inputs(const Task& task, std::uint64_t seed, const Operands& inputs) const override {
    shape_elementwise_inputs(task, seed, inputs);
  }

  /// One file stands for both A and B.
  [[nodiscard]] Shape shape_of_files(std::span<const FileMatrix> files,
                                     std::string_view /*op*/) const override {
    const FileMatrix& a = files.front();
    const FileMatrix& b = files.back();
    if (a.rows == b.rows && a.cols == b.cols) return {a.rows, a.cols};
    throw UsageError(fmt::format("{} is {}x{} and {} is {}x{}, but {} needs equal shapes", a.name, a.rows,
                                 a.cols, b.name, b.rows, b.cols, info.name));
  }

  [[nodiscard]] const FileMatrix* file_for(std::size_t operand,
                                           std::span<const FileMatrix> files) const override {
    if (operand > 1) return nullptr;
    return operand == 0 ? &files.front() : &files.back();
  }

  [[nodiscard]] std::unique_ptr<Verifier> verifier(const Task& task, const Operands& inputs,
                                                   Checker& /*checker*/) const override {
    return make_elementwise_verifier(symbol_, task.dtype, inputs);
  }

  [[nodiscard]] std::optional<Starter> starter(DType dtype, bool cuda) const override {
    return elementwise_starter(symbol_, dtype, cuda);
  }

 private:
  char symbol_;
};

const RegisterProblem add_registration(std::make_shared<ElementwiseProblem>("add", '+'));
const RegisterProblem sub_registration(std::make_shared<ElementwiseProblem>("sub", '-'));
const RegisterProblem mul_registration(std::make_shared<ElementwiseProblem>("mul", '*'));
const RegisterProblem div_registration(std::make_shared<ElementwiseProblem>("div", '/'));

}  // namespace
}  // namespace podium
