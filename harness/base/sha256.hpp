// Hashes, and the seeds that are derived with them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace podium {

std::string sha256_hex(std::string_view bytes);

/// A seed for one `purpose`, which betrays neither `seed` nor those for other purposes. RandomStream would:
/// it can be run backwards from the numbers that a submission is given.
std::uint64_t derive_seed(std::uint64_t seed, std::string_view purpose);

}  // namespace podium
