// Some elements of a 64-bit product in double-double arithmetic. The ordinary reference errs as much as the
// answers that it judges, so only these can show an answer's true error.
#pragma once

#include <vector>

#include "reference/gemm/arguments.hpp"

namespace podium {

template <class T>
struct ExactElement {
  Index row;
  Index col;
  T high;
  T low;

  [[nodiscard]] double distance_to(T x) const { return modulus(x - high - low); }
};

/// Of op(A)·op(B), where up to 32 evenly spread rows cross as many columns.
template <class T>
std::vector<ExactElement<T>> exact_sample(const Gemm<T>& gemm);

}  // namespace podium
