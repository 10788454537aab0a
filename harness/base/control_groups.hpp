// The limits that a container or a batch system sets on this process, in cgroup v1 or v2.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace podium {

/// How many processors the tightest CPU quota can keep busy without being throttled, but at least one.
/// `root` holds proc/ and sys/.
std::optional<int> quota_in_processors(const std::filesystem::path& root = "/");

/// What is left under the tightest limit on memory. Cached files count as free, since Linux drops them first.
std::optional<std::uint64_t> room_under_memory_limit(const std::filesystem::path& root = "/");

}  // namespace podium
