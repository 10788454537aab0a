// Teams' tokens. Each team has one file in the ledger's tokens/, with its name and its token's hash.
#pragma once

#include <filesystem>
#include <string>

namespace podium::contest {

/// Adds the team if it is new. Its earlier token stops working at once. Throws UsageError for a name that
/// cannot be a team's.
std::string issue_token(const std::filesystem::path& ledger, const std::string& team);

/// Empty if the token is nobody's.
std::string team_with_token(const std::filesystem::path& ledger, const std::string& token);

}  // namespace podium::contest
