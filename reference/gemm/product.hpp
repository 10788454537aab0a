// The reference for GEMM: op(A)·op(B) and Σ|a||b|, both in 64 bits.
#pragma once

#include <memory>
#include <string>

#include "harness/core/problem.hpp"
#include "reference/gemm/arguments.hpp"

namespace podium {

/// Both matrices are m x n and tight. The sums come first in memory, and the magnitudes follow at once.
template <class T>
struct ReferenceProduct {
  ReferenceProduct(const std::byte* memory, Index elements)
      : sums(reinterpret_cast<const Wide<T>*>(memory)),
        magnitudes(reinterpret_cast<const double*>(sums + elements)) {}

  static std::size_t bytes(Index elements) { return elements * (sizeof(Wide<T>) + sizeof(double)); }

  const Wide<T>* sums;
  const double* magnitudes;
};

struct ReferenceMemory {
  const std::byte* data = nullptr;
  std::string method;
  std::unique_ptr<Complex64[]> owned;
};

/// Computes on the host, or on the GPU where that saves time. Throws MachineError unless a second,
/// independent computation confirms a random part of the result.
ReferenceMemory reference_product(const Task& task, const Operands& inputs, Checker& checker);

/// The host memory that `reference_product` needs.
double reference_bytes(const Task& task);

/// How many steps along k are widened at a time, which bounds the memory for it.
inline Index reference_panel_depth(Index lines) { return std::max<Index>(64, (Index{1} << 25) / lines); }

}  // namespace podium
