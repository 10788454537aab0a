#include "harness/core/problem.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "harness/base/error.hpp"

namespace podium {
namespace {

std::vector<Task> small_cases(const Problem& problem, DType dtype) {
  constexpr Index longest_side = 70;
  constexpr double most_real_flops = 7e6;
  std::vector<Task> cases = problem.check_cases(dtype);
  std::erase_if(cases, [&](const Task& task) {
    const Index side = std::ranges::max(task.shape);
    return side > longest_side &&
           (side > 5 * longest_side ||
            problem.work(task).flops > most_real_flops * (is_complex_dtype(dtype) ? 4 : 1));
  });
  return cases;
}

}  // namespace

std::string Problem::shape_name(const Shape& shape) const { return fmt::to_string(fmt::join(shape, "x")); }

Shape Problem::shape_of_files(std::span<const FileMatrix> /*files*/, std::string_view /*op*/) const {
  throw UsageError(fmt::format("{} takes no matrix files", info.name));
}

Shape parse_size(const Problem& problem, std::string_view text) {
  const auto malformed = [&](std::string_view why) {
    return UsageError(fmt::format("bad size '{}': {}; {} takes {}", text, why, problem.info.name,
                                  problem.info.size_syntax));
  };
  constexpr Index largest_extent = std::numeric_limits<std::int32_t>::max();
  const Index least = problem.info.allows_zero_in_size ? 0 : 1;
  std::vector<Index> numbers;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of("xX", start), text.size());
    Index number = 0;
    const auto [stop, error] = std::from_chars(text.data() + start, text.data() + end, number);
    if (error == std::errc::invalid_argument || stop != text.data() + end)
      throw malformed("not made of whole numbers");
    if (text[start] == '-' || (error == std::errc() && number < least))
      throw malformed(fmt::format("each number must be at least {}", least));
    if (error != std::errc() || number > largest_extent) {
      throw malformed(fmt::format("no number may exceed {}", largest_extent));
    }
    numbers.push_back(number);
    start = end + 1;
  }
  std::optional<Shape> shape;
  try {
    shape = problem.shape_from(numbers);
  } catch (const UsageError& error) {
    throw malformed(error.what());
  }
  if (!shape) throw malformed(fmt::format("it has {} numbers", numbers.size()));
  return *shape;
}

Task timed_task(const Problem& problem, DType dtype, Shape shape) {
  return {.problem = problem.info.name,
          .dtype = dtype,
          .shape = std::move(shape),
          .op = problem.info.has_transposes ? "nn" : "",
          .pattern = problem.info.timed_pattern};
}

std::vector<Task> batched_cases(const Problem& problem, DType dtype) {
  if (!problem.info.has_batches()) return {};
  std::vector<Task> cases = small_cases(problem, dtype);
  // The smallest come in numbers that fill more than a warp, and more than a block.
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const bool is_tiny = std::ranges::max(cases[i].shape) <= 5 && cases[i].pattern == uniform_pattern;
    cases[i].batch = is_tiny ? std::array{2, 37, 261}.at(i % 3) : std::array{3, 2, 5}.at(i % 3);
  }
  return cases;
}

std::vector<Task> cases_with_fewer_vectors(const Problem& problem, DType dtype) {
  std::vector<Task> cases;
  for (const Task& task : problem.info.has_vectors ? small_cases(problem, dtype) : std::vector<Task>()) {
    if (task.shape.front() != task.shape.back()) cases.emplace_back(task).vectors = Vectors::thin;
    cases.emplace_back(task).vectors = Vectors::none;
    // Only without full factors can a matrix have thousands of rows or columns.
    const auto [shorter, longer] = std::ranges::minmax(task.shape);
    if (shorter < 20 || shorter > 33 || shorter == longer) continue;
    Task& stretched = cases.emplace_back(task);
    stretched.vectors = Vectors::thin;
    *std::ranges::max_element(stretched.shape) *= 111;
  }
  return cases;
}

Vectors parse_vectors(const Problem& problem, std::string_view name) {
  const auto* const found = std::ranges::find(vectors_names, name);
  if (found == vectors_names.end()) {
    throw UsageError(
        fmt::format("unknown vectors '{}'; choose from {}", name, fmt::join(vectors_names, ", ")));
  }
  if (found != vectors_names.begin() && !problem.info.has_vectors)
    throw UsageError(fmt::format("{} has no singular vectors", problem.info.name));
  return static_cast<Vectors>(found - vectors_names.begin());
}

std::string parse_data(const Problem& problem, const std::string& name) {
  const std::vector<std::string>& kinds = problem.info.data_kinds;
  if (name == uniform_pattern) return problem.info.timed_pattern;
  if (std::ranges::count(kinds, name) > 0) return name;
  if (kinds.empty()) throw UsageError(fmt::format("{} has no choice of data", problem.info.name));
  throw UsageError(fmt::format("unknown data '{}'; choose from uniform, {}", name, fmt::join(kinds, ", ")));
}

bool has_data_kind(const Problem& problem, const Task& task) {
  return std::ranges::count(problem.info.data_kinds, task.pattern) > 0;
}

std::string describe(const Problem& problem, const Task& task) {
  std::string text = fmt::format("{} {}{}{}", problem.shape_name(task.shape), task.op,
                                 task.op.empty() ? "" : " ", task.pattern);
  const auto scalar = [](Complex64 x) {
    return x.im == 0 ? fmt::to_string(x.re) : fmt::format("{}{:+}i", x.re, x.im);
  };
  if (!(task.alpha == Task().alpha && task.beta == Task().beta)) {
    text += fmt::format(", alpha {}, beta {}", scalar(task.alpha), scalar(task.beta));
  }
  if (task.batched()) text += fmt::format(", batch of {}", task.batch);
  if (task.vectors != Vectors::full) text += fmt::format(", vectors {}", name_of(task.vectors));
  if (task.padding > 0) text += fmt::format(", padding {}", task.padding);
  if (task.misalignment > 0) text += ", misaligned";
  return text;
}

}  // namespace podium
