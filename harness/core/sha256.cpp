#include "harness/core/sha256.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <bit>
#include <cmath>

namespace podium {
namespace {

using Word = std::uint32_t;
using State = std::array<Word, 8>;

constexpr std::size_t block_bytes = 64;

/// The standard's constants: the first 32 bits of the fractions of roots of the first primes.
template <std::size_t count>
std::array<Word, count> root_fractions(double exponent) {
  std::array<Word, count> words{};
  std::size_t found = 0;
  for (int candidate = 2; found < count; ++candidate) {
    int divisor = 2;
    while (candidate % divisor != 0) ++divisor;
    if (divisor != candidate) continue;
    const double root = std::pow(candidate, exponent);
    words.at(found++) = static_cast<Word>((root - std::floor(root)) * 0x1p32);
  }
  return words;
}

void absorb(State& state, std::string_view block) {
  using std::rotr;
  static const auto constants = root_fractions<64>(1.0 / 3);
  std::array<Word, 64> w{};
  for (std::size_t i = 0; i < block_bytes; ++i)
    w[i / 4] = w[i / 4] << 8U | static_cast<unsigned char>(block[i]);
  for (std::size_t i = 16; i < w.size(); ++i) {
    w[i] = w[i - 16] + (rotr(w[i - 15], 7) ^ rotr(w[i - 15], 18) ^ w[i - 15] >> 3U) + w[i - 7] +
           (rotr(w[i - 2], 17) ^ rotr(w[i - 2], 19) ^ w[i - 2] >> 10U);
  }
  State mixed = state;
  for (std::size_t i = 0; i < w.size(); ++i) {
    const auto [a, b, c, d, e, f, g, h] = mixed;
    const Word first =
        h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) + constants[i] + w[i];
    const Word second = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    mixed = {first + second, a, b, c, d + first, e, f, g};
  }
  for (std::size_t i = 0; i < state.size(); ++i) state[i] += mixed[i];
}

State digest(std::string_view bytes) {
  static const State start = root_fractions<8>(0.5);
  State state = start;
  const std::uint64_t bits = bytes.size() * 8;
  for (; bytes.size() >= block_bytes; bytes.remove_prefix(block_bytes)) absorb(state, bytes);
  std::string tail = std::string(bytes) + '\x80';
  while (tail.size() % block_bytes != block_bytes - sizeof bits) tail += '\0';
  for (unsigned shift = 64; shift > 0; shift -= 8) tail += static_cast<char>(bits >> (shift - 8));
  for (std::size_t at = 0; at < tail.size(); at += block_bytes)
    absorb(state, std::string_view(tail).substr(at));
  return state;
}

}  // namespace

std::string sha256_hex(std::string_view bytes) { return fmt::format("{:08x}", fmt::join(digest(bytes), "")); }

std::uint64_t derive_seed(std::uint64_t seed, std::string_view purpose) {
  const State state = digest(fmt::format("{} {}", seed, purpose));
  return std::uint64_t{state[0]} << 32U | state[1];
}

}  // namespace podium
