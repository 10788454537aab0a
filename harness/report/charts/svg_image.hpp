// A chart as an SVG file. Its colours and fonts are plain attributes, which every renderer and editor reads.
#pragma once

#include <cstdint>
#include <string>

#include "harness/report/charts/chart.hpp"

namespace podium {

enum class Theme : std::uint8_t { light, readers };

std::string svg_image(const Chart& chart, Theme theme);

}  // namespace podium
