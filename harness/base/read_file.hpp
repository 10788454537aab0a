// Reads a whole file. It is not mapped, since its owner may be rewriting it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "harness/base/error.hpp"

namespace podium {

/// Its message names the file and the cause.
struct Unreadable : UsageError {
  Unreadable(const std::filesystem::path& file, std::string why, bool too_long = false);

  std::string cause;
  bool is_too_long;
};

/// Reads to the end. It may be a pipe, for whose writer this waits; "-" is standard input. Throws Unreadable.
std::string read_stream(const std::filesystem::path& file, std::uint64_t most_bytes = UINT64_MAX);

/// The same, but only from a regular file, so that a stranger's pipe or device cannot hold the reader up.
std::string read_file(const std::filesystem::path& file, std::uint64_t most_bytes = UINT64_MAX);

}  // namespace podium
