// A chart as a tikzpicture that needs only \usepackage{pgfplots}. Its coordinates are the figures themselves.
#pragma once

#include <string>

#include "harness/report/charts/chart.hpp"

namespace podium {

/// Without its title and caption, which are the document's to set.
std::string pgfplots_picture(const Chart& chart);

}  // namespace podium
