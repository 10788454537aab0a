// Exact products of planes of bytes on the int8 tensor cores: the residues of `ozaki`, and the magnitudes of
// a guard's survey. A sum leaves the registers as one byte.
#pragma once

#include <cstdint>

#include "kernels/gemm/ozaki/moduli.hpp"
#include "kernels/gemm/tma/feed.hpp"

namespace podium {

inline constexpr FeedShape plane_tile{.x_lines = 128, .y_lines = 256, .cluster = 2};

/// So many steps of 128 products of two bytes, and a remainder, stay below 2^31.
inline constexpr int longest_stretch = 256;

/// A factor, as a byte for each entry in each plane. The planes follow each other along k, and
/// the whole lies in the blocks of a `BlockedTile`, so that a tile's loads are one run of memory.
struct FactorPlanes {
  std::uint8_t* data;
  Index lines;
  int plane_steps;  ///< Rows of 128 bytes for a line in one plane.
  int planes;

  static constexpr Index block_bytes = blocked_lines * row_bytes;

  static FactorPlanes carve(Index lines, Index depth, int planes, Workspace& workspace) {
    FactorPlanes made{nullptr, lines, static_cast<int>(ceil_div(depth, row_bytes)), planes};
    made.data = workspace.take<std::uint8_t>(made.bytes());
    return made;
  }

  [[nodiscard]] Index bytes() const { return ceil_div(lines, blocked_lines) * planes * plane_bytes(); }
  /// From one plane to the next.
  [[nodiscard]] PODIUM_HD Index plane_bytes() const { return plane_steps * block_bytes; }
  /// In the first plane.
  [[nodiscard]] PODIUM_HD std::uint8_t* row(Index line, int step) const {
    return data + (line / blocked_lines * planes * plane_steps + step) * block_bytes +
           line % blocked_lines * row_bytes;
  }
};

/// The product, as row-major planes of bytes. Each 128 columns are shuffled, so that both the
/// thread that holds their sums and the thread that rebuilds them move whole words.
struct ProductPlanes {
  static constexpr int group = 128;

  std::uint8_t* data;
  Index rows;
  Index cols;

  static ProductPlanes carve(Index rows, Index cols, int planes, Workspace& workspace) {
    return {workspace.take<std::uint8_t>(planes * rows * round_up(cols, group)), rows, cols};
  }

  [[nodiscard]] PODIUM_HD Index ld() const { return round_up(cols, group); }
  [[nodiscard]] PODIUM_HD Index plane_bytes() const { return rows * ld(); }
  /// Where in its group the word lies that holds columns c, c + 32, c + 64 and c + 96.
  static PODIUM_HD constexpr int word_offset(int c) {
    return c / 16 * 64 + c % 8 / 2 * 16 + c / 8 % 2 * 8 + c % 2 * 4;
  }
};

/// A sum of magnitudes is held to this after each stretch.
inline constexpr unsigned largest_magnitude = 0x7fffff80U;

/// Rounds down to a float of five bits of exponent and three of mantissa.
PODIUM_HD unsigned encode_magnitude(unsigned sum) {
  // Below 2^24 the conversion is exact. Above, it has nothing left to round.
  const auto value = static_cast<float>(sum >> 24U == 0 ? sum : sum & ~0xffU);
  return sum == 0 ? 0 : (same_bits<unsigned>(value) >> 20U) - (126U << 3U);
}

PODIUM_HD float decode_magnitude(unsigned code) {
  return code == 0 ? 0 : same_bits<float>((code + (126U << 3U)) << 20U);
}

struct PlaneProduct {
  std::array<FactorPlanes, 2> factors;
  ProductPlanes product;
  const int* planes;  ///< On the device: how many are wanted.
  /// Sums become remainders by one modulus for so many planes. If this is 0, they are magnitudes.
  int modulus_planes = 0;
  std::array<Modulus, most_moduli<Complex64>> moduli{};
};

// These must follow a kernel.
void multiply_planes_by_wgmma(const PlaneProduct& job, int spared_multiprocessors, StreamHandle stream);
void multiply_planes_by_mma(const PlaneProduct& job, StreamHandle stream);

inline void multiply_planes(const PlaneProduct& job, bool by_wgmma, int spared_multiprocessors,
                            StreamHandle stream) {
  by_wgmma ? multiply_planes_by_wgmma(job, spared_multiprocessors, stream)
           : multiply_planes_by_mma(job, stream);
}

double plane_product_clocks(Index m, Index n, Index k, Index planes, const RatedCard& card);

}  // namespace podium
