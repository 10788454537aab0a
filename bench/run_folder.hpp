// Where a run's results go.
#pragma once

#include <filesystem>
#include <string>

namespace podium {

/// Creates the folder that --out names; or, without one, a new folder in podium-results/ that no other run
/// has.
std::filesystem::path make_run_folder(const std::string& named);

/// The time now in UTC, as strftime's `format` writes it.
std::string utc_now(const char* format);

}  // namespace podium
