// How much a machine's speed changed between two runs, which the samples of neither can show.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "harness/compare/matching.hpp"

namespace podium::regression {

/// The standard deviation of log(new / old), beyond sampling error, among the records of one `kind` whose
/// code should not have changed. Only the scatter from case to case within a variant counts, so a variant
/// that slowed throughout, or in a few cases, does not raise it. Nothing if too few records tell.
std::optional<double> estimate_drift(std::span<const Pair> pairs, std::string_view kind);

}  // namespace podium::regression
