// The consumers of the pipeline for planes of bytes. One launch multiplies all planes.
#include "kernels/gemm/ozaki/residue.cuh"
#include "kernels/gemm/planes/planes.hpp"
#include "kernels/gemm/wgmma/main_loop.cuh"

namespace podium {
namespace {

using Ring = Pipeline<BlockedTile<plane_tile.x_lines>, BlockedTile<plane_tile.y_lines>, 2, 0>;
constexpr int count = plane_tile.y_lines / 2;

/// Register 4·b + 2·h + e holds row 8·h + lane/4 and column 8·b + 2·(lane%4) + e of the warp's part.
__device__ __forceinline__ void store(const unsigned (&residues)[count], const ProductPlanes& to, int plane,
                                      int top, int left) {
  const int row = top + lane_index() / 4;
  std::uint8_t* const corner = to.data + plane * to.plane_bytes() + row * to.ld() + left +
                               ProductPlanes::word_offset(lane_index() % 4 * 2);
#pragma unroll
  for (int piece = 0; piece < 8; ++piece) {
    const int h = piece / 4;
    const int group = piece / 2 % 2;
    const int first_col = piece % 2 * 16;
    const auto word = [&](int col) {
      const int i = group * 64 + col / 8 * 4 + 2 * h + col % 2;
      return join_bytes(residues[i], residues[i + 16], residues[i + 32], residues[i + 48]);
    };
    static_assert(ProductPlanes::word_offset(1) == 4 && ProductPlanes::word_offset(8) == 8);
    if (row + 8 * h < to.rows && left + group * ProductPlanes::group < to.cols) {
      *reinterpret_cast<uint4*>(corner + 8 * h * to.ld() + group * ProductPlanes::group +
                                ProductPlanes::word_offset(first_col)) = {
          word(first_col), word(first_col + 1), word(first_col + 8), word(first_col + 9)};
    }
  }
}

__global__ void __launch_bounds__(Ring::threads, 1)
    multiply_kernel(const __grid_constant__ Feed feed, const __grid_constant__ PlaneProduct job,
                    int plane_tiles) {
  extern __shared__ __align__(1024) unsigned char shared[];
  Ring ring(feed, shared);
  await_previous_kernel();
  admit_next_kernel();
  const int planes = *job.planes;
  if (planes == 0) return;

  ring.run_first(plane_tiles * planes, [&](const WorkItem& item) {
    const Modulus& modulus = job.moduli[job.modulus_planes == 2 ? item.part / 2 : item.part];
    unsigned sums[count];
    begin_sums(sums);
#pragma unroll 1
    for (int done = 0; done < item.steps; done += longest_stretch) {
      multiply_shared<std::uint8_t, true, true>(sums, ring, min(longest_stretch, item.steps - done),
                                                done > 0);
      if (job.modulus_planes > 0) {
#pragma unroll
        for (unsigned& sum : sums) sum = remainder_of_word(sum, modulus);
      } else {
#pragma unroll
        for (unsigned& sum : sums) sum = min(sum, largest_magnitude);
      }
    }
    if (job.modulus_planes == 0) {
#pragma unroll
      for (unsigned& sum : sums) sum = encode_magnitude(sum);
    }
    store(sums, job.product, item.part, item.x_line + ring.warp() * 16, item.y_line);
  });
}

CUtensorMap map_of(const FactorPlanes& planes) {
  return make_tensor_map(planes.data, planes.bytes() / row_bytes, row_bytes, row_bytes, 1, blocked_lines);
}

}  // namespace

void multiply_planes_by_wgmma(const PlaneProduct& job, int spared_multiprocessors, StreamHandle stream) {
  const auto& [a, b] = job.factors;
  FeedShape shape = plane_tile;
  shape.parts = a.planes;
  shape.open_ended = true;
  const Feed feed = make_feed(map_of(a), map_of(b), {a.lines, b.lines, a.planes * a.plane_steps}, shape,
                              spared_multiprocessors);
  launch(multiply_kernel, pipeline_launch<Ring>(feed, stream, true), feed, job,
         static_cast<int>(feed.order.count / a.planes));
}

}  // namespace podium
