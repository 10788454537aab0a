#pragma once

#include <filesystem>

namespace podium::contest {

/// Writes a contest.json that works, and makes submissions/. Throws UsageError if there is one already.
void write_first_rules(const std::filesystem::path& folder);

}  // namespace podium::contest
