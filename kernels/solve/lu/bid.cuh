// The search for a pivot within a warp.
#pragma once

#include <climits>

#include "kernels/common/shuffle.cuh"
#include "reference/solve/arguments.hpp"

namespace podium {

/// A larger size wins, and then a lower position. The size is a magnitude's bits, so NaN wins and ends the
/// search.
struct alignas(16) Bid {
  unsigned high;
  unsigned low;
  int position;

  /// Loses to every row.
  static __device__ __forceinline__ Bid none() { return {0, 0, INT_MAX}; }

  template <class T>
  static __device__ __forceinline__ Bid of(T x, int position) {
    if constexpr (is_complex<T>) {
      return of(pivot_size(x), position);
    } else if constexpr (std::is_same_v<T, double>) {
      return {__double2hiint(x) & 0x7fffffffU, static_cast<unsigned>(__double2loint(x)), position};
    } else {
      return {__float_as_uint(x) & 0x7fffffffU, 0, position};
    }
  }

  [[nodiscard]] __device__ __forceinline__ bool beats(const Bid& other) const {
    const std::uint64_t size = std::uint64_t{high} << 32U | low;
    const std::uint64_t other_size = std::uint64_t{other.high} << 32U | other.low;
    return size > other_size || (size == other_size && position < other.position);
  }
};

/// The lane with the best bid. The high words nearly always settle it.
__device__ __forceinline__ int winning_lane(const Bid& bid) {
  bool leads = bid.high == warp_max(bid.high);
  unsigned leaders = __ballot_sync(all_lanes, leads);
  if (__builtin_expect((leaders & (leaders - 1)) != 0, 0)) {
    leads &= bid.low == warp_max(leads ? bid.low : 0);
    const auto earliness = static_cast<unsigned>(INT_MAX - bid.position);
    leads &= earliness == warp_max(leads ? earliness : 0);
    leaders = __ballot_sync(all_lanes, leads);
  }
  return 31 - __clz(static_cast<int>(leaders));
}

/// Where a row stands after step `step` has exchanged the rows at `step` and `pivot_position`.
__device__ __forceinline__ int after_exchange(int position, int step, int pivot_position) {
  return position == pivot_position ? step : position == step ? pivot_position : position;
}

/// Solve::info for a pivot in this column, counted from 0.
template <class T>
__device__ __forceinline__ std::int32_t status_of(T pivot, Index column) {
  const Real<T> size = pivot_size(pivot);
  return size == 0 ? static_cast<std::int32_t>(column + 1) : isfinite(size) ? 0 : info_not_finite;
}

/// The first lane's status that is not 0.
__device__ __forceinline__ std::int32_t first_status(std::int32_t status) {
  return from_lane(status, max(__ffs(static_cast<int>(__ballot_sync(all_lanes, status != 0))) - 1, 0));
}

}  // namespace podium
