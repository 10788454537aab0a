// The multistage pipeline of cards without wgmma. All threads copy the next steps of both factors' tiles into
// a ring of stages by cp.async, while their warps multiply the present one.
//
// A step has four phases, and a warp reads the fragments of the next phase before it multiplies those of this
// one. So the step's only barrier comes before its last phase, whose products then hide both the change of
// stage and the first reads of the new one.
#pragma once

#include "kernels/common/mma_narrow.cuh"
#include "kernels/common/shared_address.cuh"
#include "kernels/gemm/mma/stage.cuh"
#include "kernels/gemm/mma/tiling.hpp"

namespace podium {

inline constexpr int step_phases = row_bytes / slice_bytes;

/// A block's stretch of k.
struct Stretch {
  int first_step;
  int steps;
  int last_depth;  ///< The elements in its last step.
};

/// The blocks of a launch: one for each tile of C and each part of k.
struct MmaGrid {
  MmaGrid(const MmaTile& tile, Index m, Index n, Index k, int step_depth, int parts, int members = 1)
      : order(ceil_div(m, tile.m), ceil_div(n, tile.n), parts * members, 16),
        steps(static_cast<int>(ceil_div(k, step_depth))),
        part_steps(ceil_div(steps, parts)),
        part_pitch(members > 1 ? 0 : part_steps),
        depth(step_depth),
        last_depth(static_cast<int>((k - 1) % step_depth + 1)),
        stages(tile.stages(card())) {}

  [[nodiscard]] __device__ __forceinline__ Stretch stretch(int part) const {
    const int first = part * part_pitch;
    return {first, min(part_steps, steps - first), first + part_steps < steps ? depth : last_depth};
  }

  [[nodiscard]] Launch launch(const MmaTile& tile, StreamHandle stream, bool follows_kernel) const {
    return {.blocks = order.count,
            .threads = tile.threads(),
            .stream = stream,
            .shared_bytes = static_cast<std::size_t>(stages) * tile.stage_bytes(),
            .early = follows_kernel};
  }

  TileOrder order;
  int steps;
  int part_steps;
  int part_pitch;  ///< The members of a batch take the place of the parts.
  int depth;
  int last_depth;
  int stages;
};

/// Calls `function` with whether the card needs Turing's form, as a compile-time constant.
template <class T, class Function>
void with_mma_form(const Function& function) {
  if constexpr (oldest_mma_arch<T> < 80) {
    if (card().arch < 80) return function(std::true_type{});
  }
  function(std::false_type{});
}

/// A warp's `read(phase, a_tile, b_tile)` fills the registers that its `multiply(phase)` uses. The copies of
/// a step are spread over its first `copying_phases`.
template <class A, class B, int threads>
class MmaPipeline {
  using ACopier = StageCopier<A, threads>;
  using BCopier = StageCopier<B, threads>;
  static constexpr int stage_bytes = A::bytes + B::bytes;
  static constexpr int passes = ACopier::passes + BCopier::passes;

 public:
  __device__ __forceinline__ MmaPipeline(const TileSource& a, const TileSource& b, void* shared)
      : a_(a), b_(b), base_(shared_address(shared)) {}

  /// Starts to fill the first stage.
  template <bool turing>
  __device__ __forceinline__ void start(const Stretch& stretch) const {
    a_.template copy_partial<!turing>(base_, stretch.steps - 1, stretch.last_depth);
    b_.template copy_partial<!turing>(base_ + A::bytes, stretch.steps - 1, stretch.last_depth);
  }

  /// It must follow `start`. Afterwards, shared memory is free.
  template <bool turing, class Warp>
  __device__ __forceinline__ void run(Warp& warp, const Stretch& stretch, int stages) {
    if constexpr (turing) {
      run_through_registers(warp, stretch.steps);
    } else {
      run_ring(warp, stretch.steps, stages);
    }
    __syncthreads();
  }

 private:
  template <class Warp>
  __device__ __forceinline__ void run_ring(Warp& warp, int steps, int stages) {
    constexpr int shares = Warp::copying_phases;

    // Fill all stages, but for the shares that the first step's phases copy.
    commit_copies();
    unsigned filled = base_ + stage_bytes;
    int uncopied = steps - 1;
    if (stages > 2) {
#pragma unroll
      for (int share = 0; share < shares; ++share) copy_share<shares>(share, filled, uncopied);
      filled += stage_bytes;
    }
    const unsigned last = filled;
    copy_share<shares>(0, filled, uncopied);
    await_stage<shares == 1 ? 1 : 0>(stages);
    unsigned stage = base_;
    warp.read(0, stage, stage + A::bytes);

#pragma unroll 1
    for (; steps > 0; --steps) {
#pragma unroll
      for (int phase = 0; phase < step_phases; ++phase) {
        const int next = (phase + 1) % step_phases;
        if (next == 0) {
          await_stage<0>(stages);
          filled = stage;
          stage = stage == last ? base_ : stage + stage_bytes;
        }
        warp.read(next, stage, stage + A::bytes);
        if (next < shares) copy_share<shares>(next, filled, uncopied);
        warp.multiply(phase);
      }
    }
  }

  /// Waits until the oldest copies of all threads have landed, and all warps have read the stage before them.
  /// The copies of `ahead` more steps than usual are under way.
  template <int ahead>
  static __device__ __forceinline__ void await_stage(int stages) {
    await_copies<ahead + 1>();
    if (stages == 2) await_copies<ahead>();
    __syncthreads();
  }

  template <int shares>
  __device__ __forceinline__ void copy_share(int share, unsigned stage, int& uncopied) {
#pragma unroll
    for (int pass = share * passes / shares; pass < (share + 1) * passes / shares; ++pass) {
      if (pass < ACopier::passes) {
        a_.copy(stage, pass, uncopied > 0);
      } else {
        b_.copy(stage + A::bytes, pass - ACopier::passes, uncopied > 0);
      }
    }
    if (share < shares - 1) return;
    commit_copies();
    a_.advance();
    b_.advance();
    --uncopied;
  }

  /// Turing's 64 KB hold one stage. The next step waits in registers, into which it travels during this one.
  template <class Warp>
  __device__ __forceinline__ void run_through_registers(Warp& warp, int steps) {
    uint4 a_chunks[ACopier::passes] = {};
    uint4 b_chunks[BCopier::passes] = {};
#pragma unroll 1
    while (true) {
      __syncthreads();
      if (--steps > 0) {
#pragma unroll
        for (int pass = 0; pass < ACopier::passes; ++pass) a_.fetch(a_chunks[pass], pass);
#pragma unroll
        for (int pass = 0; pass < BCopier::passes; ++pass) b_.fetch(b_chunks[pass], pass);
        a_.advance();
        b_.advance();
      }
#pragma unroll
      for (int phase = 0; phase < step_phases; ++phase) {
        warp.read(phase, base_, base_ + A::bytes);
        warp.multiply(phase);
      }
      if (steps == 0) return;

      __syncthreads();
#pragma unroll
      for (int pass = 0; pass < ACopier::passes; ++pass) a_.put(base_, pass, a_chunks[pass]);
#pragma unroll
      for (int pass = 0; pass < BCopier::passes; ++pass) b_.put(base_ + A::bytes, pass, b_chunks[pass]);
    }
  }

  ACopier a_;
  BCopier b_;
  unsigned base_;
};

/// A warp's part of a plain product: `rows` lines of A by `cols` of B. A phase is one slice. B's lines come
/// in runs of 16 that start `spacing` apart.
template <class T, class A, class B, int rows, int cols, bool turing, int spacing = 16>
class WarpProduct {
 public:
  static constexpr int copying_phases = 1;

  __device__ __forceinline__ WarpProduct(int row, int col) : a_reader_(row), b_reader_(col) {}

  __device__ __forceinline__ void read(int slice, unsigned a_tile, unsigned b_tile) {
#pragma unroll
    for (int i = 0; i < rows / 16; ++i) a_reader_.read(a_[slice % 2][i], a_tile, 16 * i, slice);
#pragma unroll
    for (int j = 0; j < cols / 16; ++j) b_reader_.read(b_[slice % 2][j], b_tile, spacing * j, slice);
  }

  __device__ __forceinline__ void multiply(int slice) {
#pragma unroll
    for (int j = 0; j < cols / 8; ++j) {
#pragma unroll
      for (int count = 0; count < rows / 16; ++count) {
        const int i = j % 2 == 0 ? count : rows / 16 - 1 - count;  // Turning round reuses the last operand.
        mma<T, turing>(sums[i][j], a_[slice % 2][i], &b_[slice % 2][j / 2][j % 2 * 2]);
      }
    }
  }

  MmaSum<T> sums[rows / 16][cols / 8][4] = {};

 private:
  FragmentReader<A, false> a_reader_;
  FragmentReader<B, true> b_reader_;
  unsigned a_[2][rows / 16][4];
  unsigned b_[2][cols / 16][4];
};

}  // namespace podium
