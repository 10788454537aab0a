// Which records of two sides measure the same thing, and how the sides differ otherwise.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/results/record.hpp"

namespace podium::regression {

/// Points into the runs. One side is null for a record without a partner.
struct Pair {
  const Record* before = nullptr;
  const Record* after = nullptr;
};

/// Pairs records of the same case, variant and defines.
std::vector<Pair> match_runs(const Run& before, const Run& after);

/// Pairs one variant with another, case by case. The runs may be the same. Throws a UsageError, which lists
/// the variants, if a run lacks its name.
std::vector<Pair> match_variants(const Run& before, std::string_view old_name, const Run& after,
                                 std::string_view new_name);

/// What differs in the machines and the methods, and the warnings of either run.
std::vector<std::string> comparability_warnings(const Run& before, const Run& after);

}  // namespace podium::regression
