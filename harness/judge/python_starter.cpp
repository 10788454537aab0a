#include "harness/judge/python_starter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "harness/base/error.hpp"
#include "harness/base/unicode.hpp"
#include "harness/core/registry.hpp"
#include "harness/measure/submission.hpp"

namespace podium {
namespace {

constexpr std::array<std::string_view, 3> on_the_card = {"torch", "triton", "cupy"};

std::string names_of(const Problem& problem, Parameter::Is kind) {
  std::vector<std::string> names;
  for (const Parameter& parameter : problem.info.entry_point.parameters) {
    if (parameter.is == kind) names.push_back(parameter.name);
  }
  return fmt::to_string(fmt::join(names, ", "));
}

std::string heading(const Problem& problem, DType dtype, const std::string& library,
                    const std::string& command) {
  if (std::ranges::count(on_the_card, library) > 0) {
    throw UsageError(fmt::format(
        "{} needs arrays on the card, and Podium gives Python only NumPy's, on the host; use numpy or numba",
        library));
  }
  if (library != "numpy" && library != "numba")
    throw UsageError(fmt::format("--using takes numpy or numba, not '{}'", printable(library)));
  return fmt::format(
      R"(# {} in {}. Check and time it with: {}
#
# The operands ({}) are NumPy arrays, whose rows may be padded. Write the results in place, or leave the
# outputs out of the parameters and return them. Further parameters may be named {}.

{}import numpy as np


)",
      problem.info.name, name_of(dtype), command, names_of(problem, Parameter::Is::operand),
      names_of(problem, Parameter::Is::extent), library == "numba" ? "import numba\n" : "");
}

}  // namespace

std::optional<std::string> python_starter(const Problem& problem, DType dtype, const std::string& library,
                                          const std::string& command) {
  const std::string start = heading(problem, dtype, library, command);
  for (const PythonStarter& starter : registered<PythonStarter>()) {
    if (starter.problem != problem.info.name || starter.library != library) continue;
    constexpr std::string_view placeholder = "NAME";
    if (std::optional<std::string> code = starter.code(dtype))
      return start +
             code->replace(code->find(placeholder), placeholder.size(), symbol_of(starter.problem, dtype));
  }
  return std::nullopt;
}

std::string python_outline(const Problem& problem, DType dtype, const std::string& library,
                           const std::string& command) {
  return fmt::format("{}{}{}:\n    pass  # Your solution goes here.\n",
                     heading(problem, dtype, library, command), library == "numba" ? "@numba.njit\n" : "",
                     python_signature(problem, dtype));
}

std::string python_signature(const Problem& problem, DType dtype) {
  return fmt::format("def {}({})", symbol_of(problem.info.name, dtype),
                     names_of(problem, Parameter::Is::operand));
}

}  // namespace podium
