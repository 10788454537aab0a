// What the page's script draws from.
#pragma once

#include <string>

#include "harness/report/overview.hpp"

namespace podium {

/// JSON in which every figure is already formatted, so that the page cannot disagree with other reports.
std::string page_data(const Overview& overview);

}  // namespace podium
