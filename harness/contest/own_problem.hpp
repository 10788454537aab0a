// Makes a registered Problem, and its baseline, of an organiser's file.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "harness/contest/sources.hpp"
#include "harness/core/problem.hpp"

namespace podium::contest {

/// The text of <podium/problem.hpp>, so that compiling against it needs no installed file.
extern const std::string_view own_problem_header;

/// Returns a library in `cache`. Throws UsageError with the compiler's errors.
std::filesystem::path compile_own_problem(const std::string& file, const Sources& sources,
                                          const std::filesystem::path& cache);

/// Registers the problem here and in the workers. Throws UsageError if it is incomplete, or if its verifier
/// passes a function that does nothing.
const Problem& load_own_problem(const std::filesystem::path& library);

}  // namespace podium::contest
