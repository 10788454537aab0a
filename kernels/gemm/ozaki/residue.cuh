// Remainders by a small modulus, without an integer division or a wide multiplication.
#pragma once

#include "kernels/gemm/ozaki/moduli.hpp"

namespace podium {

/// For x < 2^22. The bits of a small integer are also those of a subnormal float, and so a float product that
/// rounds down gives the bits of the quotient.
__device__ __forceinline__ unsigned remainder_of(unsigned x, const Modulus& modulus) {
  unsigned quotient = 0;
  asm("mul.rz.f32 %0, %1, %2;" : "=r"(quotient) : "r"(x), "f"(modulus.reciprocal));
  return x - quotient * modulus.value;
}

/// The result is below 2^19.
__device__ __forceinline__ unsigned fold(uint2 x, const Folding& folding) {
  return __dp4a(x.x, folding.weights[0], __dp4a(x.y, folding.weights[1], folding.bias));
}

/// For any x.
__device__ __forceinline__ unsigned remainder_of_word(unsigned x, const Modulus& modulus) {
  return remainder_of(__dp4a(x, modulus.plain.weights[0], 0U), modulus);
}

__device__ __forceinline__ unsigned join_bytes(unsigned b0, unsigned b1, unsigned b2, unsigned b3) {
  return __byte_perm(__byte_perm(b0, b1, 0x40), __byte_perm(b2, b3, 0x40), 0x5410);
}

}  // namespace podium
