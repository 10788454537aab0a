// Whether two sets of samples differ, with no distribution assumed.
#pragma once

#include <span>
#include <vector>

namespace podium::regression {

/// The two-sided p-value of the Mann-Whitney U test: exact for few samples without ties, else from the normal
/// approximation with corrections for ties and continuity.
double mann_whitney_p(std::span<const double> one, std::span<const double> other);

/// Holm's correction, in the order given: the chance of any false alarm stays within the level tested for.
std::vector<double> holm_adjusted(std::span<const double> p_values);

}  // namespace podium::regression
