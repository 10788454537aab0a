// Runs submissions on a problem's awkward cases, and works out why one fails.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "harness/measure/rig.hpp"

namespace podium {

/// Larger awkward cases are there to fill a GPU.
inline constexpr double largest_cpu_case_flops = 4e8;

struct Examination {
  /// The first failure, on the smallest case that shows one. Its reason is one line and names the case.
  Finding finding;
  int passed = 0;
  int unsupported = 0;  ///< Cases outside the declared domain. The nearest one inside it runs instead.
  /// For the author, after a failure: where the wrong elements lie, and the likely cause.
  std::vector<std::string> advice;
  std::string output;  ///< The start of what it printed, fit to print.
};

struct ExaminationRules {
  std::uint64_t seed = 0;
  double max_flops = std::numeric_limits<double>::infinity();  ///< Larger cases are left out.
  std::uint64_t gpu_memory_bytes = 0;                          ///< As in SamplingRules.
  /// Told of each case as it begins: its number and how many there are, and its description.
  std::function<void(std::size_t, std::size_t, const std::string&)> on_case;
};

/// One result for each of `variants`, which are submissions (see `variant_of`) for one problem. One that did
/// not compile, lacks the type or needs a card that is not there gets that as its finding. However many there
/// are, only a few workers live at a time. Throws MachineError if the machine is at fault.
std::vector<Examination> examine(Rig& rig, std::span<const Variant* const> variants, DType dtype,
                                 const ExaminationRules& rules);

/// Advice for a submission that passed the awkward cases and then failed while it was timed on `task`.
std::vector<std::string> explain_timed_failure(Rig& rig, const Variant& variant, const Task& task,
                                               const Finding& finding, std::uint64_t seed);

}  // namespace podium
