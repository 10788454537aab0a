// Reads submitted files, and finds the headers that lie beside them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>

namespace podium {

/// The most that a library, or any one file that goes into it, may have.
inline constexpr std::uint64_t largest_file_bytes = std::uint64_t{256} << 20U;

/// Throws Refusal unless it is a regular file of at most `most_bytes`.
std::string read_bounded(const std::filesystem::path& file, std::uint64_t most_bytes = largest_file_bytes);

/// The file's SHA-256; empty if it cannot be read.
std::string hash_of(const std::filesystem::path& file);

/// Adds the files that `source` includes in quotes, directly or not, as far as they have the extension of a
/// header or a source, lie in or below its folder, and are not among `foreign`. A sandbox shows the compiler
/// no others.
void add_local_headers(const std::filesystem::path& source, const std::set<std::filesystem::path>& foreign,
                       std::set<std::filesystem::path>& headers);

/// The files that a compiler's make rule depends on.
std::set<std::filesystem::path> parse_make_rule(const std::string& rule);

}  // namespace podium
