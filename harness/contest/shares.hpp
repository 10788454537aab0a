// A shard leaves its judgements in a folder, OUT/shares/I-of-N/, and a merge takes them into its ledger.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "harness/contest/docket.hpp"

namespace podium::contest {

inline constexpr int most_shares = 1000;

/// Reads "I/N". Throws UsageError.
Share parse_share(std::string_view text);

std::filesystem::path share_folder(const std::filesystem::path& out, Share share);

void write_share(const Docket& docket, Share share, const std::filesystem::path& out);

/// Each of `folders` is a share, or has shares in it. Throws UsageError, and takes nothing, unless they are
/// one of each share, made from this contest.json on hardware and software like this machine's.
void merge_shares(const Docket& docket, std::span<const std::filesystem::path> folders);

}  // namespace podium::contest
