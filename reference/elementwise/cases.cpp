#include "reference/elementwise/cases.hpp"

#include <limits>

#include "harness/base/parallel.hpp"
#include "harness/core/random.hpp"
#include "reference/elementwise/arguments.hpp"

namespace podium {
namespace {

template <class T>
std::vector<T> special_values() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values = {0, 1, -1, 2, 3, -7, Limits::max(), Limits::lowest()};
  if constexpr (std::is_floating_point_v<T>) {
    values.insert(values.end(), {-T{0}, Limits::min(), -Limits::denorm_min(), Limits::epsilon() / 2,
                                 Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()});
  }
  return values;
}

/// Any bits at all make a float of any size. An integer is shortened, or most quotients would be 0 or ±1.
template <class T>
T of_any_size(std::uint64_t bits) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(bits) >> (bits >> 59U);
  } else if constexpr (std::is_same_v<T, float>) {
    return same_bits<float>(static_cast<std::uint32_t>(bits));
  } else {
    return same_bits<double>(bits);
  }
}

template <class T>
void shape_operand(const Task& task, std::uint64_t seed, std::size_t operand, MatrixView<T> matrix) {
  const RandomStream random(seed, operand);
  const std::vector<T> special = special_values<T>();
  const bool pairs = task.pattern == "special_pairs";
  parallel_for(matrix.rows, matrix.cols, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      for (Index j = 0; j < matrix.cols; ++j) {
        matrix(i, j) = pairs ? special[(operand == 0 ? i : j) % special.size()]
                             : of_any_size<T>(random.bits(i * matrix.cols + j));
      }
    }
  });
}

}  // namespace

std::vector<Task> elementwise_cases(const std::string& problem, DType dtype) {
  std::vector<Task> cases;
  const auto add = [&](const Shape& shape) -> Task& {
    return cases.emplace_back(Task{.problem = problem, .dtype = dtype, .shape = shape});
  };

  // Rows that end before, on and after a vector's edge: tight, padded oddly, aligned only thanks to their
  // padding, and off their alignment.
  for (const Shape& shape : std::vector<Shape>{{1, 1}, {3, 2}, {1, 259}, {259, 1}, {16, 16}, {33, 1031}}) {
    add(shape);
    add(shape).padding = shape[1] % 2 + 1;
    add(shape).padding = 8 - shape[1] % 4;
    add(shape).misalignment = 1;
  }

  add({17, 19}).pattern = "special_pairs";
  add({136, 257}).pattern = "any_size";

  // More rows or columns than a grid's second dimension has blocks, and work for every multiprocessor.
  add({70001, 3}).padding = 1;
  add({3, 70001}).padding = 2;
  add({1021, 1027});
  return cases;
}

void shape_elementwise_inputs(const Task& task, std::uint64_t seed, const Operands& inputs) {
  with_type(ElementwiseTypes{}, task.dtype, [&]<class T>() {
    for (const std::size_t operand : {0, 1}) shape_operand(task, seed, operand, inputs.view<T>(operand));
  });
}

}  // namespace podium
