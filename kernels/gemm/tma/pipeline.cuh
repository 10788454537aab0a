// A ring of shared-memory stages between one thread that issues tensor copies and the warps that compute.
//
// Each stage has a `full` barrier, which counts the bytes that arrive, and an `empty` barrier, which counts
// the warps of the whole cluster that have finished with it. The ring runs on from one tile to the next, so
// the loads for a tile overlap the epilogue of the one before.
#pragma once

#include <cuda/ptx>

#include "harness/device/launch.cuh"
#include "kernels/common/shuffle.cuh"
#include "kernels/common/tiles.cuh"
#include "kernels/gemm/tma/feed.hpp"

namespace podium {

inline constexpr int warpgroup_threads = 128;
inline constexpr int hopper_shared_bytes = 227 * 1024;

__device__ __forceinline__ unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

__device__ __forceinline__ void prefetch_tensor_map(const CUtensorMap& map) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(&map));
}

/// One block's piece of work.
struct WorkItem {
  int x_line;
  int y_line;
  int part;
  int first_step;
  int steps;
};

/// `consumers` warpgroups compute, and one more produces. `extra_bytes` of shared memory are left for the
/// epilogue.
template <int x_lines, int y_lines, int consumers, int extra_bytes>
class Pipeline {
 public:
  static constexpr int threads = (consumers + 1) * warpgroup_threads;
  static constexpr int x_bytes = x_lines * row_bytes;
  static constexpr int stage_bytes = (x_lines + y_lines) * row_bytes;
  static constexpr int stages = (hopper_shared_bytes - extra_bytes - 256) / stage_bytes;
  static constexpr int shared_bytes = stages * stage_bytes + extra_bytes + 2 * stages * sizeof(std::uint64_t);
  static_assert(x_bytes % 1024 == 0 && stage_bytes % 1024 == 0, "the swizzle repeats every 1024 bytes");
  static_assert(stages >= 3 && shared_bytes <= hopper_shared_bytes);

  /// Every thread of the block constructs it. `shared` must be aligned to 1024 bytes.
  __device__ __forceinline__ Pipeline(const Feed& feed, unsigned char* shared)
      : feed_(feed),
        shared_(shared),
        barriers_(reinterpret_cast<std::uint64_t*>(shared + stages * stage_bytes + extra_bytes)) {
    if (threadIdx.x == consumers * warpgroup_threads) {
      prefetch_tensor_map(feed.x.map);
      prefetch_tensor_map(feed.y.map);
    }
    if (threadIdx.x < 2 * stages) {
      cuda::ptx::mbarrier_init(barriers_ + threadIdx.x,
                               threadIdx.x < stages ? 1 : 4 * consumers * feed.cluster);
      cuda::ptx::fence_mbarrier_init(cuda::ptx::sem_release, cuda::ptx::scope_cluster);
    }
    __syncthreads();
    if (feed.cluster > 1) {
      cuda::ptx::barrier_cluster_arrive(cuda::ptx::sem_relaxed);
      cuda::ptx::barrier_cluster_wait();
    }
  }

  /// Splits the block into its roles. Consumers call `consume(item)` for each of the block's work items.
  template <class Consume>
  __device__ __forceinline__ void run(const Consume& consume) {
    if (from_lane(warp_index(), 0) >= 4 * consumers) {
      if constexpr (consumers > 1) asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
      if (threadIdx.x == consumers * warpgroup_threads) produce();
    } else {
      if constexpr (consumers > 1) asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
      for_each_item(consume);
    }
  }

  /// Waits for the next stage, and returns it: the tile of X, followed by that of Y.
  __device__ __forceinline__ const unsigned char* acquire() {
    wait(barriers_ + stage_, phase_);
    const unsigned char* const tiles = shared_ + stage_ * stage_bytes;
    advance();
    return tiles;
  }

  /// Tells the producers that this warp has finished with the oldest stage that it holds.
  __device__ __forceinline__ void release() {
    if (lane_index() < feed_.cluster) {
      asm volatile(
          "{ .reg .b32 barrier; mapa.shared::cluster.u32 barrier, %0, %1;\n"
          "mbarrier.arrive.shared::cluster.b64 _, [barrier]; }" ::"r"(
              shared_address(barriers_ + stages + oldest_)),
          "r"(lane_index())
          : "memory");
    }
    oldest_ = oldest_ + 1 == stages ? 0 : oldest_ + 1;
  }

  [[nodiscard]] __device__ __forceinline__ unsigned char* extra() const {
    return shared_ + stages * stage_bytes;
  }

 private:
  static __device__ __forceinline__ void wait(std::uint64_t* barrier, unsigned phase) {
    while (!cuda::ptx::mbarrier_try_wait_parity(barrier, phase)) {
    }
  }

  __device__ __forceinline__ void advance() {
    if (++stage_ < stages) return;
    stage_ = 0;
    phase_ ^= 1U;
  }

  [[nodiscard]] __device__ __forceinline__ int rank() const {
    return static_cast<int>(blockIdx.x) & (feed_.cluster - 1);
  }

  template <class Function>
  __device__ __forceinline__ void for_each_item(const Function& function) {
    const int shift = feed_.cluster - 1;  // Clusters have one block or two.
    const int tiles = feed_.tile_rows * feed_.tile_cols;
    const int part_steps = ceil_div(feed_.steps, feed_.parts);
    for (auto index = static_cast<int>(blockIdx.x >> shift); index < tiles * feed_.parts;
         index += static_cast<int>(gridDim.x >> shift)) {
      const int part = index / tiles;
      const TilePosition at =
          banded_tile(index - part * tiles, feed_.tile_rows, feed_.tile_cols, 16 >> shift);
      function(WorkItem{((at.row << shift) + rank()) * x_lines, at.col * y_lines, part, part * part_steps,
                        min(part_steps, feed_.steps - part * part_steps)});
    }
  }

  /// Loads every `sharers`-th box of a tile, and delivers it to that many blocks.
  __device__ __forceinline__ void load(const TmaFactor& factor, unsigned char* tile, int line, int p,
                                       int sharers) const {
    namespace ptx = cuda::ptx;
#pragma unroll 1
    for (int box = sharers > 1 ? rank() : 0; box < factor.boxes; box += sharers) {
      const int box_line = line + box * factor.box_lines;
      const int corner[2] = {factor.k_contiguous ? p : box_line, factor.k_contiguous ? box_line : p};
      unsigned char* const to = tile + box * factor.box_lines * row_bytes;
      if (sharers > 1) {
        ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, to, &factor.map, corner,
                                  barriers_ + stage_, std::uint16_t{3});
      } else {
        ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, to, &factor.map, corner,
                                  barriers_ + stage_);
      }
    }
  }

  __device__ __forceinline__ void produce() {
    namespace ptx = cuda::ptx;
    for_each_item([&](const WorkItem& item) {
#pragma unroll 1
      for (int step = item.first_step; step < item.first_step + item.steps; ++step, advance()) {
        wait(barriers_ + stages + stage_, phase_ ^ 1U);
        ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared,
                                       barriers_ + stage_, stage_bytes);
        unsigned char* const tiles = shared_ + stage_ * stage_bytes;
        load(feed_.x, tiles, item.x_line, step * feed_.step_depth, 1);
        load(feed_.y, tiles + x_bytes, item.y_line, step * feed_.step_depth, feed_.cluster);
      }
    });
    // The other block's warps signal this block's barriers, so it must stay until they have.
    for (int left = feed_.cluster > 1 ? stages : 0; left > 0; --left, advance())
      wait(barriers_ + stages + stage_, phase_ ^ 1U);
  }

  const Feed& feed_;
  unsigned char* shared_;
  std::uint64_t* barriers_;  ///< All the full ones, then all the empty ones.
  int stage_ = 0;
  unsigned phase_ = 0;
  int oldest_ = 0;
};

/// How to launch a kernel that runs the pipeline P.
template <class P>
Launch pipeline_launch(const Feed& feed, StreamHandle stream, bool follows_kernel) {
  return {feed.blocks, P::threads, stream, P::shared_bytes, feed.cluster, false, follows_kernel};
}

}  // namespace podium
