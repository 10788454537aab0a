// A ring of shared-memory stages between two warps that issue tensor copies, one for X and one for Y, and the
// warps that compute.
//
// Each stage has a `full` barrier, which counts the bytes that arrive, and an `empty` barrier, which counts
// the warps of the whole cluster that have finished with it. The ring runs on from one tile to the next, so
// the loads for a tile overlap the epilogue of the one before.
#pragma once

#include "harness/device/launch.cuh"
#include "kernels/common/shared_address.cuh"
#include "kernels/common/shuffle.cuh"
#include "kernels/common/tiles.cuh"
#include "kernels/common/tma_instructions.cuh"
#include "kernels/gemm/tma/feed.hpp"

namespace podium {

inline constexpr int warpgroup_threads = 128;
inline constexpr int hopper_shared_bytes = 227 * 1024;

/// One block's piece of work.
struct WorkItem {
  int x_line;
  int y_line;
  int part;
  int first_step;
  int steps;
};

/// A tile of so many lines of T, and how they lie in memory.
template <class T, int tile_lines, bool is_k_contiguous>
struct TileOf {
  static constexpr int lines = tile_lines;
  static constexpr int bytes = lines * row_bytes;
  static constexpr int depth = row_bytes / sizeof(T);
  static constexpr bool k_contiguous = is_k_contiguous;
  static constexpr bool blocked = false;
  static constexpr int pieces = ceil_div<int>(sizeof(T), widest_copied_bytes);
};

/// Bytes that lie in memory as they are loaded: one step of `blocked_lines` lines, then the next step, and
/// after the last step the next lines. Each block must load that many lines.
template <int tile_lines>
struct BlockedTile : TileOf<std::uint8_t, tile_lines, true> {
  static constexpr bool blocked = true;
};

/// `consumers` warpgroups compute, and one more produces. `extra_bytes` of shared memory are left for the
/// epilogue.
template <class X, class Y, int consumers, int extra_bytes>
class Pipeline {
 public:
  static constexpr int threads = (consumers + 1) * warpgroup_threads;
  static constexpr int x_bytes = X::bytes;
  static constexpr int stage_bytes = X::bytes + Y::bytes;
  static constexpr int stages = std::min((hopper_shared_bytes - extra_bytes - 256) / stage_bytes, 8);
  static constexpr int full_barriers = stages * stage_bytes + extra_bytes;
  static constexpr int empty_barriers = full_barriers + 8 * stages;
  static constexpr int shared_bytes = empty_barriers + 8 * stages;
  static_assert(X::bytes % 1024 == 0 && Y::bytes % 1024 == 0, "the swizzle repeats every 1024 bytes");
  static_assert(stages >= 3 && shared_bytes <= hopper_shared_bytes);

  /// Every thread of the block constructs it. `shared` must be aligned to 1024 bytes.
  __device__ __forceinline__ Pipeline(const Feed& feed, unsigned char* shared)
      : feed_(feed),
        base_(from_lane(shared_address(shared), 0)),
        warp_(from_lane(warp_index(), 0)),
        rank_(from_lane(static_cast<int>(blockIdx.x) & (feed.cluster - 1), 0)),
        signalled_(anchored(
            lane_index() < feed.cluster ? in_block(base_ + empty_barriers, lane_index() + own_part()) : 0)) {
    if (warp_ >= 4 * consumers && elect_one()) {
      const int role = warp_ - 4 * consumers;
      // One prefetch of either map would be shorter, but ptxas 12.4 then computes a wrong address.
      if (role == 0) {
        prefetch_tensor_map(feed.x);
      } else if (role == 1) {
        prefetch_tensor_map(feed.y);
      } else {
#pragma unroll
        for (int stage = 0; stage < stages; ++stage) {
          barrier_init(base_ + (role == 2 ? full_barriers : empty_barriers) + 8 * stage,
                       role == 2 ? 2 : 4 * consumers * feed.cluster);
        }
        publish_barriers();
      }
    }
    __syncthreads();
    if (feed.cluster > 1) meet_cluster();
  }

  /// Splits the block into its roles. Consumers call `consume(item)` for each of the block's work items.
  template <class Consume>
  __device__ __forceinline__ void run(const Consume& consume) {
    run_first(feed_.order.count, consume);
  }

  /// The same, for only the first `count` items of the feed's order.
  template <class Consume>
  __device__ __forceinline__ void run_first(Index count, const Consume& consume) {
    count_ = count;
    if (warp_ >= 4 * consumers) {
      if constexpr (consumers > 1) asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
      if (warp_ == 4 * consumers && elect_one()) produce<X, false>(feed_.x, 0);
      if (warp_ == 4 * consumers + 1 && elect_one()) produce<Y, true>(feed_.y, X::bytes);
    } else {
      if constexpr (consumers > 1) asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
      for_each_item(consume);
    }
  }

  /// Waits for the next stage, and returns it: the tile of X, followed by that of Y.
  __device__ __forceinline__ const unsigned char* acquire() {
    barrier_wait(base_ + full_barriers + 8 * stage_, phase_);
    const unsigned char* const tiles = at(stage_ * stage_bytes);
    advance();
    return tiles;
  }

  /// Tells the producers that this warp's wgmma has finished with the oldest stage that it holds.
  __device__ __forceinline__ void release() {
    if (signalled_ != 0) barrier_arrive(signalled_ + 8 * oldest_);
    oldest_ = oldest_ + 1 == stages ? 0 : oldest_ + 1;
  }

  /// The same for a stage that the warp has read by ordinary loads, which the copy engine could else
  /// overtake.
  __device__ __forceinline__ void release_after_loads() {
    fence_async_proxy();
    __syncwarp();
    release();
  }

  /// Adds up the sums of a pair's two parts, through the stages, which are free by now. Each block gets every
  /// other warp's. Returns whether this one has.
  template <int count>
  __device__ __forceinline__ bool gather(float (&sums)[count], bool has_rows) const {
    const bool keeps = warp_ % 2 == own_part();
    const int slot = warp_ / 2 * count * 128 + lane_index() * 16;
    meet_cluster();
    if (has_rows && !keeps) {
      const unsigned to = in_block(base_ + slot, warp_ % 2);
#pragma unroll
      for (int i = 0; i < count; i += 4)
        store_in_cluster(to + i * 128, {sums[i], sums[i + 1], sums[i + 2], sums[i + 3]});
    }
    meet_cluster_with_writes();
    if (!has_rows || !keeps) return false;
#pragma unroll
    for (int i = 0; i < count; i += 4) {
      const float4 theirs = *reinterpret_cast<const float4*>(at(slot + i * 128));
      sums[i] += theirs.x;
      sums[i + 1] += theirs.y;
      sums[i + 2] += theirs.z;
      sums[i + 3] += theirs.w;
    }
    return true;
  }

  /// In a tile's last so many steps the first warpgroup goes ahead, and then stores while the second
  /// multiplies.
  static __device__ __forceinline__ int turn_steps(int steps) {
    return consumers > 1 && Y::lines >= 128 && steps >= stages ? min(3, stages - 1) : 0;
  }
  [[nodiscard]] __device__ __forceinline__ unsigned char* extra() const { return at(stages * stage_bytes); }
  /// warp_index(), in a form that the compiler knows to be the same in all lanes.
  [[nodiscard]] __device__ __forceinline__ int warp() const { return warp_; }

 private:
  [[nodiscard]] __device__ __forceinline__ unsigned char* at(int offset) const {
    return static_cast<unsigned char*>(__cvta_shared_to_generic(base_ + offset));
  }

  [[nodiscard]] __device__ __forceinline__ int own_part() const {
    return static_cast<int>(blockIdx.x) & (feed_.gathered - 1);
  }

  __device__ __forceinline__ void advance() {
    if (++stage_ < stages) return;
    stage_ = 0;
    phase_ ^= 1U;
  }

  template <class Function>
  __device__ __forceinline__ void for_each_item(const Function& function) {
    const int shift = feed_.cluster - 1;  // Clusters have one block or two.
#pragma unroll 1
    for (auto index = blockIdx.x >> shift; index < count_; index += gridDim.x >> shift) {
      TilePosition tile = feed_.order.at(static_cast<int>(index) >> (feed_.gathered - 1));
      tile.part += own_part();
      const int first_step = tile.part * feed_.part_steps;
      function(WorkItem{((tile.row << shift) + rank_) * X::lines, tile.col * Y::lines, tile.part, first_step,
                        min(feed_.part_steps, feed_.steps - first_step)});
    }
  }

  /// A k-contiguous tile is one box, and any other is several side by side. A pair of blocks loads half of Y
  /// each.
  template <class Tile>
  __device__ __forceinline__ void load(const CUtensorMap& map, bool for_pair, int line, int step, unsigned to,
                                       unsigned full) const {
    const int p = step * Tile::depth;
    if constexpr (Tile::k_contiguous) {
      const int first = for_pair ? rank_ * (Tile::lines / 2) : 0;
      const int col = Tile::blocked ? 0 : p * Tile::pieces;
      const int row = Tile::blocked ? (line + first) * feed_.steps + step * blocked_lines : line + first;
      for_pair ? load_box_for_pair(map, col, row, to + first * row_bytes, full)
               : load_box(map, col, row, to, full);
    } else if (for_pair) {
#pragma unroll
      for (int even = 0; even < Tile::lines; even += 2 * Tile::depth) {
        const int first = even + rank_ * Tile::depth;
        if (first < Tile::lines)
          load_box_for_pair(map, (line + first) * Tile::pieces, p, to + first * row_bytes, full);
      }
    } else {
#pragma unroll
      for (int first = 0; first < Tile::lines; first += Tile::depth)
        load_box(map, (line + first) * Tile::pieces, p, to + first * row_bytes, full);
    }
  }

  template <class Tile, bool is_y>
  __device__ __forceinline__ void produce(const CUtensorMap& map, int offset) {
    const bool for_pair = is_y && feed_.cluster > 1;
    bool backwards = true;
    for_each_item([&](const WorkItem& item) {
      // Every other tile runs backwards along k, and so starts on what the last wave left in L2.
      backwards = !backwards;
#pragma unroll 1
      for (int count = 0; count < item.steps; ++count, advance()) {
        const int step = item.first_step + (backwards ? item.steps - 1 - count : count);
        const unsigned full = base_ + full_barriers + 8 * stage_;
        barrier_wait(base_ + empty_barriers + 8 * stage_, phase_ ^ 1U);
        barrier_expect(full, is_y ? feed_.y_bytes : feed_.x_bytes);
        load<Tile>(map, for_pair, is_y ? item.y_line : item.x_line, step,
                   base_ + stage_ * stage_bytes + offset, full);
      }
    });
    // The other block's warps signal this block's barriers, so it must stay until they have.
#pragma unroll 1
    for (int left = for_pair ? stages : 0; left > 0; --left, advance())
      barrier_wait(base_ + empty_barriers + 8 * stage_, phase_ ^ 1U);
  }

  const Feed& feed_;
  unsigned base_;
  int warp_;
  int rank_;
  unsigned
      signalled_;  ///< Lane i signals the empty barriers of block i, which start here; 0 in the other lanes.
  Index count_ = 0;
  int stage_ = 0;
  unsigned phase_ = 0;
  int oldest_ = 0;
};

/// How to launch a kernel that runs the pipeline P.
template <class P>
Launch pipeline_launch(const Feed& feed, StreamHandle stream, bool follows_kernel) {
  return {feed.blocks, P::threads,    stream, P::shared_bytes, feed.cluster * feed.gathered,
          false,       follows_kernel};
}

}  // namespace podium
