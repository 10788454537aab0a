// Points in time, as contest.json and the ledger write them.
#pragma once

#include <chrono>
#include <string>

#include "harness/contest/json_node.hpp"

namespace podium::contest {

using Moment = std::chrono::sys_seconds;

Moment now();

/// "2026-01-31T12:00:00Z".
std::string moment_text(Moment moment);

/// Reads a date, a time and a zone, as in "2026-01-31T12:00:00Z" or "2026-01-31 13:00+01:00".
Moment read_moment(const JsonNode& node);

}  // namespace podium::contest
