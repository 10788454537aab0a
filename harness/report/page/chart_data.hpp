// A chart as charts.js takes it: every position is in thousandths of its axis.
#pragma once

#include <string_view>

#include "harness/report/charts/chart.hpp"
#include "harness/results/json_writer.hpp"

namespace podium {

void write_chart(JsonWriter& json, std::string_view id, const Chart& chart);

}  // namespace podium
