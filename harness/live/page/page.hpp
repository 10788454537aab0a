// The contest's page, but for what belongs to one team, which live.js adds.
#pragma once

#include <span>
#include <string>

#include "harness/contest/kit.hpp"
#include "harness/report/charts/chart.hpp"

namespace podium::contest {

std::string live_page(const Rules& rules, const Kit& kit, const Document& board,
                      std::span<const Chart> charts, bool with_final);

/// Whether a browser can show these bytes as they are.
bool is_text(const std::string& bytes);

}  // namespace podium::contest
