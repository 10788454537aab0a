// A whole report in one small table: a row for each problem and type, a column for each size.
#pragma once

#include <string>

#include "harness/report/overview.hpp"
#include "harness/report/table.hpp"

namespace podium {

struct Summary {
  Table table;  ///< Has no rows if nothing was timed.
  std::string caption;
};

/// Covers the headline's machine, mode and transposes, at no more than six sizes.
Summary summarise(const Overview& overview);

}  // namespace podium
