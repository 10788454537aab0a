#include "harness/base/sha256.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>

#include <array>

namespace podium {

std::string sha256_hex(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::uint64_t derive_seed(std::uint64_t seed, std::string_view purpose) {
  return std::stoull(sha256_hex(fmt::format("{} {}", seed, purpose)).substr(0, 2 * sizeof seed), nullptr, 16);
}

}  // namespace podium
