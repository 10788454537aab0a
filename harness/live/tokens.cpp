#include "harness/live/tokens.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "harness/base/atomic_file.hpp"
#include "harness/base/posix.hpp"
#include "harness/base/read_file.hpp"
#include "harness/base/sha256.hpp"
#include "harness/contest/spool.hpp"

namespace podium::contest {
namespace {

namespace fs = std::filesystem;

/// A token starts with so many digits that name its team's file, and goes on with 192 random bits.
constexpr std::size_t key_digits = 16;
constexpr std::size_t random_bytes = 24;

fs::path file_of(const fs::path& ledger, const std::string& token) {
  return ledger / "tokens" / token.substr(0, key_digits);
}

}  // namespace

std::string issue_token(const fs::path& ledger, const std::string& team) {
  if (const std::string fault = name_fault(team); !fault.empty())
    throw UsageError(fmt::format("a team's name {}", fault));
  std::array<unsigned char, random_bytes> secret{};
  if (getentropy(secret.data(), secret.size()) != 0) throw_system_error("make a token");
  std::string token = fmt::format("{:.{}}{:02x}", sha256_hex(team), key_digits, fmt::join(secret, ""));
  Spool(ledger).add_team(team);
  write_atomically(file_of(ledger, token), fmt::format("{} {}\n", sha256_hex(token), team));
  return token;
}

std::string team_with_token(const fs::path& ledger, const std::string& token) {
  if (token.size() <= key_digits || token.find_first_not_of("0123456789abcdef") != std::string::npos ||
      !fs::exists(file_of(ledger, token)))
    return "";
  const std::string line = read_file(file_of(ledger, token));
  const std::string start = sha256_hex(token) + ' ';
  return line.starts_with(start) ? line.substr(start.size(), line.find_first_of("\r\n") - start.size()) : "";
}

}  // namespace podium::contest
