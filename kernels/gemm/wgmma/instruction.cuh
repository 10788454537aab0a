// Hopper's warpgroup matrix instruction: four warps add a 64 x n product to their registers, asynchronously.
//
// Register i of thread t holds row 16·(t/32) + (t%32)/4 + 8·((i/2)%2) and column 8·(i/4) + 2·(t%4) + i%2.
#pragma once

#include <cstdint>

#include "kernels/gemm/tma/pipeline.cuh"

namespace podium {

/// Points the instruction at a swizzled tile in shared memory.
template <bool k_contiguous>
class TileDescriptor {
 public:
  __device__ __forceinline__ explicit TileDescriptor(const void* tile)
      : low_(shared_address(tile) / 16 & 0x3fffU) {}

  /// The descriptor of the tile's `slice`-th 32 bytes of k, from line `line` on.
  [[nodiscard]] __device__ __forceinline__ std::uint64_t at(int slice, int line = 0) const {
    constexpr std::uint64_t swizzle_128 = std::uint64_t{1} << 62U;
    constexpr std::uint64_t eight_rows = std::uint64_t{8 * row_bytes / 16} << 32U;
    constexpr unsigned next_box = k_contiguous ? 1 : 64 * row_bytes / 16;
    constexpr int slice_bytes = k_contiguous ? 32 : 16 * row_bytes;
    return swizzle_128 | eight_rows |
           (low_ + (next_box << 16U) + (slice * slice_bytes + line * row_bytes) / 16);
  }

 private:
  unsigned low_;
};

__device__ __forceinline__ void wgmma_fence() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ __forceinline__ void wgmma_commit() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <int pending_groups>
__device__ __forceinline__ void wgmma_wait() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(pending_groups) : "memory");
}

/// Keeps the compiler from moving uses of the sums across a wait: it cannot see that they change
/// asynchronously. CUDA 12 may leave a loop over the range rolled, and so the sums in memory.
template <int count>
__device__ __forceinline__ void pin_registers(float (&sums)[count]) {
#pragma unroll
  for (int i = 0; i < count; ++i) asm volatile("" : "+f"(sums[i])::"memory");
}

template <int count>
__device__ __forceinline__ void pin_registers(unsigned (&sums)[count]) {
#pragma unroll
  for (int i = 0; i < count; ++i) asm volatile("" : "+r"(sums[i])::"memory");
}

/// The first product overwrites the sums. But if they begin undefined, CUDA 12 serialises the instructions.
template <class S, int count>
__device__ __forceinline__ void begin_sums([[maybe_unused]] S (&sums)[count]) {
#if __CUDACC_VER_MAJOR__ < 13
#pragma unroll
  for (S& sum : sums) sum = 0;
  pin_registers(sums);
#endif
}

// clang-format off
#define PODIUM_NAMES_64 "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,%22,%23,%24," \
    "%25,%26,%27,%28,%29,%30,%31"
#define PODIUM_NAMES_128 PODIUM_NAMES_64 ",%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,%48,%49," \
    "%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63"
#define PODIUM_NAMES_192 PODIUM_NAMES_128 ",%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79,%80,%81," \
    "%82,%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95"
#define PODIUM_NAMES_256 PODIUM_NAMES_192 ",%96,%97,%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110," \
    "%111,%112,%113,%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127"

#define PODIUM_FOUR(c, i) c(sums[i]), c(sums[(i) + 1]), c(sums[(i) + 2]), c(sums[(i) + 3])
#define PODIUM_SIXTEEN(c, i) PODIUM_FOUR(c, i), PODIUM_FOUR(c, (i) + 4), PODIUM_FOUR(c, (i) + 8), PODIUM_FOUR(c, (i) + 12)
#define PODIUM_SUMS_64(c) PODIUM_SIXTEEN(c, 0), PODIUM_SIXTEEN(c, 16)
#define PODIUM_SUMS_128(c) PODIUM_SUMS_64(c), PODIUM_SIXTEEN(c, 32), PODIUM_SIXTEEN(c, 48)
#define PODIUM_SUMS_192(c) PODIUM_SUMS_128(c), PODIUM_SIXTEEN(c, 64), PODIUM_SIXTEEN(c, 80)
#define PODIUM_SUMS_256(c) PODIUM_SUMS_192(c), PODIUM_SIXTEEN(c, 96), PODIUM_SIXTEEN(c, 112)

#define PODIUM_WGMMA_ON(constraint, n, shape_and_types, adds_operand, operands, ...)                               \
  asm volatile("{ .reg .pred adds; setp.ne.b32 adds, %" #adds_operand ", 0;\n"                                     \
               "wgmma.mma_async.sync.aligned.m64n" #n shape_and_types " {" PODIUM_NAMES_##n "}, " operands "; }"   \
               : PODIUM_SUMS_##n(constraint) : "r"(static_cast<int>(adds)), __VA_ARGS__)
#define PODIUM_WGMMA(...) PODIUM_WGMMA_ON("+f", __VA_ARGS__)

// The numbers after n are those of the inline assembly's operands that follow the sums.
#define PODIUM_DEFINE_WGMMA(n, p0, p1, p2, p3, p4, p5)                                                             \
  template <class T, bool x_k_contiguous, bool y_k_contiguous>                                                     \
  __device__ __forceinline__ void wgmma(float (&sums)[(n) / 2], std::uint64_t x, std::uint64_t y, bool adds) {     \
    if constexpr (std::is_same_v<T, Half>) {                                                                       \
      PODIUM_WGMMA(n, "k16.f32.f16.f16", p0, "%" #p1 ", %" #p2 ", adds, 1, 1, %" #p3 ", %" #p4,                    \
                   "l"(x), "l"(y), "n"(x_k_contiguous ? 0 : 1), "n"(y_k_contiguous ? 0 : 1));                      \
    } else if constexpr (std::is_same_v<T, BFloat16>) {                                                            \
      PODIUM_WGMMA(n, "k16.f32.bf16.bf16", p0, "%" #p1 ", %" #p2 ", adds, 1, 1, %" #p3 ", %" #p4,                  \
                   "l"(x), "l"(y), "n"(x_k_contiguous ? 0 : 1), "n"(y_k_contiguous ? 0 : 1));                      \
    } else {                                                                                                       \
      static_assert(std::is_same_v<T, Tf32> && x_k_contiguous && y_k_contiguous, "tf32 cannot be transposed");     \
      PODIUM_WGMMA(n, "k8.f32.tf32.tf32", p0, "%" #p1 ", %" #p2 ", adds, 1, 1", "l"(x), "l"(y));                   \
    }                                                                                                              \
  }                                                                                                                \
  /* tf32 with X in registers: (row g, k t), (g + 8, t), (g, t + 4), (g + 8, t + 4) for g = lane/4, t = lane%4. */ \
  __device__ __forceinline__ void wgmma(float (&sums)[(n) / 2], const unsigned (&x)[4], std::uint64_t y, bool adds) { \
    PODIUM_WGMMA(n, "k8.f32.tf32.tf32", p0, "{%" #p1 ", %" #p2 ", %" #p3 ", %" #p4 "}, %" #p5 ", adds, 1, 1",      \
                 "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "l"(y));                                              \
  }

PODIUM_DEFINE_WGMMA(64, 32, 33, 34, 35, 36, 37)
PODIUM_DEFINE_WGMMA(128, 64, 65, 66, 67, 68, 69)
PODIUM_DEFINE_WGMMA(192, 96, 97, 98, 99, 100, 101)
PODIUM_DEFINE_WGMMA(256, 128, 129, 130, 131, 132, 133)

template <class T, bool x_k_contiguous, bool y_k_contiguous>
__device__ __forceinline__ void wgmma(unsigned (&sums)[128], std::uint64_t x, std::uint64_t y, bool adds) {
  static_assert(std::is_same_v<T, std::uint8_t> && x_k_contiguous && y_k_contiguous, "bytes cannot be transposed");
  PODIUM_WGMMA_ON("+r", 256, "k32.s32.u8.u8", 128, "%129, %130, adds", "l"(x), "l"(y));
}
// clang-format on

}  // namespace podium
