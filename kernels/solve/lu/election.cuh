// How the threads of a panel agree on a pivot. Each warp nominates its best row, each block its best warp's,
// and the blocks exchange their nominees: through distributed shared memory in a cluster, or else through
// global memory. A nominee carries its whole row, so once the winner is known every thread can go straight on
// to eliminate.
#pragma once

#include <cooperative_groups.h>

#include <climits>
#include <cuda/ptx>

#include "harness/device/launch.cuh"
#include "kernels/common/shuffle.cuh"

namespace podium {

inline constexpr int most_panel_warps = 16;
inline constexpr int largest_cluster = 16;

/// A larger size wins, and then a lower position. The size is a magnitude's bits, so NaN wins and ends the
/// search.
struct alignas(16) Bid {
  unsigned high = 0;
  unsigned low = 0;
  int position = INT_MAX;

  template <class T>
  static __device__ __forceinline__ Bid of(T x, int position) {
    if constexpr (std::is_same_v<Real<T>, double>) {
      const auto bits = same_bits<std::uint64_t>(is_complex<T> ? pivot_size(x) : convert<double>(x));
      return {static_cast<unsigned>(bits >> 32U) & 0x7fffffffU, static_cast<unsigned>(bits), position};
    } else {
      return {same_bits<unsigned>(pivot_size(x)) & 0x7fffffffU, 0, position};
    }
  }

  [[nodiscard]] __device__ __forceinline__ bool beats(const Bid& other) const {
    if (high != other.high) return high > other.high;
    return low != other.low ? low > other.low : position < other.position;
  }
};

/// The lane with the best bid. The high words nearly always settle it.
__device__ __forceinline__ int winning_lane(const Bid& bid) {
  bool leads = bid.high == warp_max(bid.high);
  unsigned leaders = __ballot_sync(all_lanes, leads);
  if ((leaders & (leaders - 1)) != 0) {
    leads &= bid.low == warp_max(leads ? bid.low : 0);
    const auto earliness = static_cast<unsigned>(INT_MAX - bid.position);
    leads &= earliness == warp_max(leads ? earliness : 0);
    leaders = __ballot_sync(all_lanes, leads);
  }
  return 31 - __clz(static_cast<int>(leaders));
}

template <class T, int width>
struct alignas(16) Nominee {
  Bid bid;
  T row[width];
};

/// The best of up to 32 nominees.
template <class N>
__device__ __forceinline__ const N& best_of(const N* nominees, int count) {
  return nominees[min(winning_lane(lane_index() < count ? nominees[lane_index()].bid : Bid{}), count - 1)];
}

enum class Team : std::uint8_t { block, cluster, grid };

/// Lives in shared memory. Steps alternate between two sets of slots: nobody can be two steps ahead of
/// anybody else.
template <class N, Team team>
class Election {
  static constexpr int chunks = sizeof(N) / sizeof(uint4);
  static_assert(chunks <= 32, "a warp moves a nominee with one instruction");

 public:
  __device__ void open() {
#if __CUDA_ARCH__ >= 900
    if constexpr (team == Team::cluster) {
      if (threadIdx.x < 2) cuda::ptx::mbarrier_init(&arrived_[threadIdx.x], 1);
      cuda::ptx::fence_mbarrier_init(cuda::ptx::sem_release, cuda::ptx::scope_cluster);
      cooperative_groups::this_cluster().sync();
    }
#endif
  }

  /// Where this warp's best lane puts its row.
  __device__ __forceinline__ N& slot(int step) { return of_warps_[step % 2][warp_index()]; }

  /// Every thread of the team calls this after the slots are filled.
  __device__ __forceinline__ const N& winner(int step, N* global_slots) {
    __syncthreads();
    const N& local = best_of(of_warps_[step % 2], static_cast<int>(blockDim.x / 32));
    if constexpr (team == Team::cluster) {
      return across_cluster(local, step);
    } else if constexpr (team == Team::grid) {
      return across_grid(local, global_slots + step % 2 * gridDim.x);
    } else {
      return local;
    }
  }

 private:
  __device__ __forceinline__ const N& across_cluster(const N& local, int step) {
    const auto blocks = static_cast<int>(gridDim.x);
    N* const received = of_blocks_[step % 2];
#if __CUDA_ARCH__ >= 900
    namespace ptx = cuda::ptx;
    std::uint64_t* const barrier = &arrived_[step % 2];
    if (lane_index() < chunks) {
      const uint4 chunk = reinterpret_cast<const uint4*>(&local)[lane_index()];
      for (int peer = warp_index(); peer < blocks; peer += static_cast<int>(blockDim.x / 32)) {
        send(chunk, reinterpret_cast<uint4*>(&received[blockIdx.x]) + lane_index(), barrier, peer);
      }
    }
    if (threadIdx.x == 0) {
      ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, barrier,
                                     blocks * sizeof(N));
    }
    while (!ptx::mbarrier_try_wait_parity(barrier, step / 2 % 2)) {
    }
#endif
    return best_of(received, blocks);
  }

  /// Stores into a peer's shared memory, and counts the bytes on the peer's barrier.
  static __device__ __forceinline__ void send(uint4 chunk, uint4* to, std::uint64_t* barrier, int peer) {
    asm volatile(
        "{ .reg .b32 to, barrier;\n"
        "mapa.shared::cluster.u32 to, %0, %2;\n"
        "mapa.shared::cluster.u32 barrier, %1, %2;\n"
        "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 [to], {%3,%4,%5,%6}, [barrier]; "
        "}" ::"r"(static_cast<unsigned>(__cvta_generic_to_shared(to))),
        "r"(static_cast<unsigned>(__cvta_generic_to_shared(barrier))), "r"(peer), "r"(chunk.x), "r"(chunk.y),
        "r"(chunk.z), "r"(chunk.w)
        : "memory");
  }

  __device__ __forceinline__ const N& across_grid(const N& local, N* slots) {
    if (threadIdx.x < chunks) {
      reinterpret_cast<uint4*>(&slots[blockIdx.x])[threadIdx.x] =
          reinterpret_cast<const uint4*>(&local)[threadIdx.x];
    }
    cooperative_groups::this_grid().sync();
    Bid best;
    int block = 0;
    for (int i = lane_index(); i < static_cast<int>(gridDim.x); i += 32) {
      if (const Bid bid = slots[i].bid; bid.beats(best)) {
        best = bid;
        block = i;
      }
    }
    return slots[from_lane(block, winning_lane(best))];
  }

  N of_warps_[2][most_panel_warps];
  N of_blocks_[2][team == Team::cluster ? largest_cluster : 1];
  std::uint64_t arrived_[2];
};

}  // namespace podium
