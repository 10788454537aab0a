// Writes the boards, the records, the grades, the likely copies, the feedback pages and the teams' copy of
// the rules.
#pragma once

#include <filesystem>

#include "harness/contest/copies.hpp"
#include "harness/contest/standings.hpp"

namespace podium::contest {

/// Under a freeze, what teams see stays frozen, unless this is the `final_copy`.
void publish(const Docket& docket, const Intake& intake, const Result& result,
             std::span<const LikelyCopy> copies, const std::filesystem::path& out, bool final_copy = false);

}  // namespace podium::contest
