// How the threads of a panel agree on a pivot. Each warp nominates its best row, each block its best warp's,
// and the blocks exchange their nominees: through distributed shared memory in a cluster, or else through
// global memory. A nominee carries its whole row, so once the winner is known every thread can go straight on
// to eliminate.
#pragma once

#include <cooperative_groups.h>

#include "harness/device/launch.cuh"
#include "kernels/common/shared_address.cuh"
#include "kernels/common/tma_instructions.cuh"
#include "kernels/solve/lu/bid.cuh"
#include "kernels/solve/lu/divisor.cuh"

namespace podium {

inline constexpr int most_panel_warps = 16;
inline constexpr int largest_cluster = 16;
/// So many warps of a block send its nominee to the cluster.
inline constexpr int sending_warps = 4;

template <class T, int width>
struct Nominee {
  Bid bid;
  T row[width];
  Divisor<T> divisor;
};

/// Between the blocks of a grid a nominee travels in letters of three words and a stamp, so that a reader
/// polls the data itself, with no barrier and no fence.
struct Mailbox {
  static constexpr int letters = 32;

  uint4* slots = nullptr;    ///< For two steps, each letter of each block. They start as zeros.
  unsigned first_stamp = 0;  ///< That of step 0. No other step of the factorisation may have the same.
};

enum class Team : std::uint8_t { block, cluster, grid };

/// In shared memory. Steps alternate between two sets of slots: nobody can be two steps ahead of anybody
/// else.
template <class N, Team team>
struct Ballots {
  N of_warps[2][most_panel_warps];
  N of_blocks[2][team == Team::cluster ? largest_cluster : 1];
  std::uint64_t arrived[2];
};

/// One thread's part in the elections.
template <class N, Team team>
class Election {
  static constexpr int chunks = sizeof(N) / sizeof(uint4);
  static_assert(chunks <= 32, "a warp moves a nominee with one instruction");

 public:
  __device__ __forceinline__ explicit Election(Ballots<N, team>& ballots, const Mailbox& mailbox = {})
      : lane(anchored(lane_index())),
        warp(from_lane(warp_index(), 0)),
        ballots_(*anchored_shared(&ballots)),
        mailbox_(mailbox),
        warps_(anchored(static_cast<int>(blockDim.x / 32))),
        blocks_(anchored(static_cast<int>(gridDim.x))) {
#if __CUDA_ARCH__ >= 900
    if constexpr (team == Team::cluster) {
      // Senders keep the addresses of their peers' ballots.
#pragma unroll
      for (int i = 0; i < largest_cluster / sending_warps; ++i) {
        const int peer = warp + i * sending_warps;
        peers_[i] = anchored(peer < blocks_ && lane < chunks ? in_block(shared_address(&ballots), peer) : 0);
      }
      own_chunk_ = anchored(
          static_cast<unsigned>(offset_of(&ballots_.of_blocks[0][blockIdx.x]) + lane * sizeof(uint4)));
      if (threadIdx.x == 0) {
        for (std::uint64_t& barrier : ballots.arrived) barrier_init(shared_address(&barrier), 1);
        publish_barriers();
      }
      cooperative_groups::this_cluster().sync();
    }
#endif
  }

  /// Every thread of the team calls this with its rows, of which the first `live` entries count. Those at
  /// positions before `step` are finished. Returns the pivot's row.
  template <int live, class T, int rows, int width>
  __device__ __forceinline__ const N& hold(const T (&entries)[rows][width], const int (&positions)[rows],
                                           int step) {
    Bid best = Bid::none();
    int best_row = 0;
#pragma unroll
    for (int r = 0; r < rows; ++r) {
      const Bid bid = positions[r] >= step ? Bid::of(entries[r][0], positions[r]) : Bid::none();
      if (r == 0 || bid.beats(best)) {
        best = bid;
        best_row = r;
      }
    }
    if (winning_lane(best) == lane) {
      N& slot = ballots_.of_warps[step & 1][warp];
      slot.bid = best;
#pragma unroll
      for (int r = 0; r < rows; ++r) {
        if (r != best_row) continue;
#pragma unroll
        for (int j = 0; j < live; ++j) slot.row[j] = entries[r][j];
        slot.divisor = Divisor<T>::of(entries[r][0]);
      }
    }
    __syncthreads();
    if constexpr (team == Team::cluster) {
      return across_cluster(step);
    } else if constexpr (team == Team::grid) {
      return across_grid(step);
    } else {
      return local_winner(step);
    }
  }

  const int lane;
  const int warp;

 private:
  [[nodiscard]] __device__ __forceinline__ unsigned offset_of(const void* member) const {
    return shared_address(member) - shared_address(&ballots_);
  }

  __device__ __forceinline__ const N& best_of(const N* nominees, int count) const {
    return nominees[min(winning_lane(lane < count ? nominees[lane].bid : Bid::none()), count - 1)];
  }

  __device__ __forceinline__ const N& local_winner(int step) const {
    return best_of(ballots_.of_warps[step & 1], warps_);
  }

  __device__ __forceinline__ const N& across_cluster(int step) {
#if __CUDA_ARCH__ >= 900
    const std::uint64_t* const barrier = &ballots_.arrived[step & 1];
    if (warp < sending_warps) {
      const uint4 chunk = reinterpret_cast<const uint4*>(&local_winner(step))[min(lane, chunks - 1)];
      const unsigned to = own_chunk_ + (step & 1) * sizeof ballots_.of_blocks[0];
#pragma unroll
      for (const unsigned peer : peers_) {
        if (peer != 0) send(chunk, peer + to, peer + offset_of(barrier));
      }
    }
    if (warp == warps_ - 1 && lane == 0) barrier_expect(shared_address(barrier), blocks_ * sizeof(N));
    barrier_wait_for_cluster(shared_address(barrier), (step >> 1) & 1);
#endif
    return best_of(ballots_.of_blocks[step & 1], blocks_);
  }

  /// Stores into a peer's shared memory, and counts the bytes on the peer's barrier.
  static __device__ __forceinline__ void send(uint4 chunk, unsigned to, unsigned barrier) {
    asm volatile(
        "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 [%0], {%2,%3,%4,%5}, [%1];" ::"r"(
            to),
        "r"(barrier), "r"(chunk.x), "r"(chunk.y), "r"(chunk.z), "r"(chunk.w)
        : "memory");
  }

  static __device__ __forceinline__ void post(uint4* slot, uint4 letter) {
    const auto halves = same_bits<ulonglong2>(letter);
    asm volatile("{ .reg .b128 x; mov.b128 x, {%1, %2}; st.relaxed.gpu.global.b128 [%0], x; }" ::"l"(slot),
                 "l"(halves.x), "l"(halves.y)
                 : "memory");
  }

  static __device__ __forceinline__ uint4 peek(const uint4* slot) {
    ulonglong2 halves;
    asm volatile("{ .reg .b128 x; ld.relaxed.gpu.global.b128 x, [%2]; mov.b128 {%0, %1}, x; }"
                 : "=l"(halves.x), "=l"(halves.y)
                 : "l"(slot)
                 : "memory");
    return same_bits<uint4>(halves);
  }

  /// The first warp posts the block's nominee, reads every block's first letter, which is its bid, and
  /// fetches the winner's others.
  __device__ __forceinline__ const N& across_grid(int step) {
    constexpr int words = sizeof(N) / sizeof(unsigned);
    constexpr int at_once = 5;
    static_assert(words <= 3 * Mailbox::letters);
    N& elected = ballots_.of_blocks[step & 1][0];
    if (warp == 0) {
      const unsigned stamp = mailbox_.first_stamp + step;
      const auto word = [&](int e) { return min(3 * lane + e, words - 1); };
      const uint4* const bids = mailbox_.slots + (step & 1) * Mailbox::letters * blocks_;
      uint4* const own_letters = mailbox_.slots + ((step & 1) * Mailbox::letters + lane) * blocks_;
      const auto* const local = reinterpret_cast<const unsigned*>(&local_winner(step));
      if (3 * lane < words)
        post(own_letters + blockIdx.x, {local[word(0)], local[word(1)], local[word(2)], stamp});

      Bid best = Bid::none();
      int best_block = 0;
      for (int first = lane; first - lane < blocks_; first += 32 * at_once) {
        uint4 letters[at_once];
        for (bool stale = true; stale;) {
#pragma unroll
          for (int i = 0; i < at_once; ++i) letters[i] = peek(bids + min(first + 32 * i, blocks_ - 1));
          stale = false;
#pragma unroll
          for (const uint4& letter : letters) stale |= letter.w != stamp;
        }
#pragma unroll
        for (int i = 0; i < at_once; ++i) {
          if (const Bid bid{letters[i].x, letters[i].y, static_cast<int>(letters[i].z)}; bid.beats(best)) {
            best = bid;
            best_block = min(first + 32 * i, blocks_ - 1);
          }
        }
      }
      best_block = from_lane(best_block, winning_lane(best));
      if (3 * lane < words) {
        uint4 letter{};
        while (letter.w != stamp) letter = peek(own_letters + best_block);
        auto* const to = reinterpret_cast<unsigned*>(&elected);
        to[word(0)] = letter.x;
        to[word(1)] = letter.y;
        to[word(2)] = letter.z;
      }
    }
    __syncthreads();
    return elected;
  }

  Ballots<N, team>& ballots_;
  Mailbox mailbox_;
  int warps_;
  int blocks_;
  unsigned peers_[largest_cluster / sending_warps] = {};  ///< 0 where this lane sends nothing.
  unsigned own_chunk_ = 0;
};

/// One step on a thread's rows, whose entries shift left by one. `keep(r, multiplier)` is called for those
/// below the pivot.
template <int live, class N, class T, int rows, int width, class Keep>
__device__ __forceinline__ void eliminate_with(const N& pivot, T (&entries)[rows][width],
                                               int (&positions)[rows], int step, const Keep& keep) {
  const int position = pivot.bid.position;
  const Divisor<T> divisor = pivot.divisor;
  T factors[rows];
#pragma unroll
  for (int r = 0; r < rows; ++r) {
    positions[r] = after_exchange(positions[r], step, position);
    factors[r] = divisor.divide(entries[r][0]);
    if (positions[r] > step) keep(r, factors[r]);
  }
#pragma unroll
  for (int j = 1; j < live; ++j) {
    const T upper = pivot.row[j];
#pragma unroll
    for (int r = 0; r < rows; ++r) entries[r][j - 1] = multiply_add(-factors[r], upper, entries[r][j]);
  }
}

}  // namespace podium
