// Numbers that travel between resident blocks through global memory, with no barrier and no fence. The lowest
// bit of each word says which turn it belongs to, so a reader polls the data itself, and a trip costs one
// store and one load. The price is that bit of the mantissa.
#pragma once

#include <cuda/atomic>

#include "harness/core/scalar.hpp"

namespace podium {

template <class T>
struct Letter {
  using Word = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
  static constexpr int count = sizeof(T) > 8 ? 2 : 1;
  Word words[count];

  static __device__ __forceinline__ auto in(T* slot, int word) {
    return cuda::atomic_ref<Word, cuda::thread_scope_device>(reinterpret_cast<Word*>(slot)[word]);
  }
};

/// Slots start as zeros. Turns count from 0, and a slot must have been read before its next turn is sent.
__device__ __forceinline__ unsigned stamp_of(int turn) { return ~turn & 1; }

template <class T>
__device__ __forceinline__ void send(T* slot, T value, int turn) {
  using Word = typename Letter<T>::Word;
  const auto letter = same_bits<Letter<T>>(value);
#pragma unroll
  for (int w = 0; w < Letter<T>::count; ++w)
    Letter<T>::in(slot, w).store((letter.words[w] & ~Word{1}) | stamp_of(turn), cuda::memory_order_relaxed);
}

/// Waits for the first `wanted` of n slots that lie `stride` apart. The other values become zero.
template <class T, int n>
__device__ __forceinline__ void receive(T (&values)[n], T* slots, int stride, int wanted, int turn) {
  using Word = typename Letter<T>::Word;
  constexpr int most_polls = 1 << 26;  // Some tens of seconds.
  Letter<T> letters[n];
  for (int polls = 0;; ++polls) {
    unsigned stale = 0;
#pragma unroll
    for (int i = 0; i < n; ++i) {
#pragma unroll
      for (int w = 0; w < Letter<T>::count; ++w)
        letters[i].words[w] = i < wanted
                                  ? Letter<T>::in(slots + i * stride, w).load(cuda::memory_order_relaxed)
                                  : stamp_of(turn);
    }
#pragma unroll
    for (const Letter<T>& letter : letters) {
#pragma unroll
      for (const Word word : letter.words) stale |= static_cast<unsigned>(word) ^ stamp_of(turn);
    }
    if ((stale & 1U) == 0) break;
    if (polls == most_polls) __trap();
  }
#pragma unroll
  for (int i = 0; i < n; ++i) {
#pragma unroll
    for (Word& word : letters[i].words) word &= ~Word{1};
    values[i] = same_bits<T>(letters[i]);
  }
}

}  // namespace podium
