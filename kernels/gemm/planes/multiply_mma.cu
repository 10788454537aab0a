// Planes of bytes on the mma pipeline. A block takes one tile of one plane.
#include "kernels/gemm/mma/pipeline.cuh"
#include "kernels/gemm/ozaki/residue.cuh"
#include "kernels/gemm/planes/planes.hpp"

namespace podium {
namespace {

constexpr MmaTile residue_tile = {plane_tile.x_lines, plane_tile.y_lines, 64, 64, 1};
using ResidueA = StagedTile<std::uint8_t, residue_tile.m, true>;
using ResidueB = StagedTile<std::uint8_t, residue_tile.n, true>;

/// A word of the product's planes holds four columns that lie 32 apart. So two warps share 128 columns, and
/// take 16 in turn.
template <bool turing>
using ResidueWarp = WarpProduct<std::uint8_t, ResidueA, ResidueB, 64, 64, turing, 32>;

__device__ __forceinline__ TileSource source_of(const FactorPlanes& planes, Index first_line, int step) {
  static_assert(blocked_lines == TileSource::band_rows);
  return {planes.row(first_line, step), row_bytes, planes.planes * planes.plane_bytes(),
          FactorPlanes::block_bytes, static_cast<int>(planes.lines - first_line)};
}

__device__ __forceinline__ void store_residues(const unsigned (&residues)[4][8][4], const ProductPlanes& to,
                                               int plane, Index top, Index left) {
  const auto in_group = static_cast<int>(left % ProductPlanes::group);
  const Index row = top + lane_index() / 4;
  std::uint8_t* const corner = to.data + plane * to.plane_bytes() + row * to.ld() + (left - in_group) +
                               ProductPlanes::word_offset(in_group + lane_index() % 4 * 2);
#pragma unroll
  for (int h = 0; h < 8; ++h) {
    const auto word = [&](int col) {
      const auto at = [&](int run) { return residues[h / 2][2 * run + col / 8][h % 2 * 2 + col % 2]; };
      return join_bytes(at(0), at(1), at(2), at(3));
    };
    static_assert(ProductPlanes::word_offset(1) == 4 && ProductPlanes::word_offset(8) == 8);
    if (row + 8 * h < to.rows && left < to.cols)
      *reinterpret_cast<uint4*>(corner + 8 * h * to.ld()) = {word(0), word(1), word(8), word(9)};
  }
}

template <bool turing>
__global__ void __launch_bounds__(residue_tile.threads(), residue_tile.blocks)
    residue_mma_kernel(const __grid_constant__ PlaneProduct job, MmaGrid grid) {
  if constexpr (turing || compiled_arch >= 80) {
    extern __shared__ __align__(1024) unsigned char shared[];
    const TilePosition at = grid.order.at(static_cast<int>(blockIdx.x));
    const Index top = Index{at.row} * ResidueA::lines;
    const Index left = Index{at.col} * ResidueB::lines;
    const int row = warp_index() / 4 * 64;
    const int col = warp_index() % 4 / 2 * ProductPlanes::group + warp_index() % 2 * 16;
    ResidueWarp<turing> warp(row, col);

    await_previous_kernel();
    admit_next_kernel();
    if (at.part >= *job.planes) return;
    const Modulus& modulus = job.moduli[job.modulus_planes == 2 ? at.part / 2 : at.part];

    // A plane is a part of k. Its sums are reduced before they can overflow.
    const Stretch plane = grid.stretch(at.part);
#pragma unroll 1
    for (int done = 0; done < plane.steps; done += longest_stretch) {
      const Stretch stretch{plane.first_step + done, min(longest_stretch, plane.steps - done), row_bytes};
      MmaPipeline<ResidueA, ResidueB, residue_tile.threads()> pipeline(
          source_of(job.factors[0], top, stretch.first_step),
          source_of(job.factors[1], left, stretch.first_step), shared);
      pipeline.start<turing>(stretch);
      pipeline.run<turing>(warp, stretch, grid.stages);
#pragma unroll
      for (int e = 0; e < 128; ++e) {
        unsigned& sum = warp.sums[e / 32][e / 4 % 8][e % 4];
        sum = job.modulus_planes > 0 ? remainder_of_word(sum, modulus) : min(sum, largest_magnitude);
      }
    }
    if (job.modulus_planes == 0) {
#pragma unroll
      for (int e = 0; e < 128; ++e) {
        unsigned& sum = warp.sums[e / 32][e / 4 % 8][e % 4];
        sum = encode_magnitude(sum);
      }
    }
    store_residues(warp.sums, job.product, at.part, top + row, left + col);
  }
}

}  // namespace

void multiply_planes_by_mma(const PlaneProduct& job, StreamHandle stream) {
  const auto& [a, b] = job.factors;
  const MmaGrid grid(residue_tile, a.lines, b.lines, Index{a.planes} * a.plane_steps * row_bytes, row_bytes,
                     a.planes);
  with_mma_form<std::uint8_t>([&](auto turing) {
    launch(residue_mma_kernel<turing>, grid.launch(residue_tile, stream, true), job, grid);
  });
}

}  // namespace podium
