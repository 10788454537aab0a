// What the CPU variants share: a walk over the matrices in runs of neighbouring elements.
#pragma once

#include <algorithm>

#include "reference/elementwise/arguments.hpp"

namespace podium {

/// Calls body(a, b, c, count) on runs that cover the elements [begin, end), counted row by row.
template <class T, class Body>
void for_each_run(const Elementwise<T>& x, Index begin, Index end, const Body& body) {
  const Index cols = x.c.cols;
  const bool tight = x.a.ld == cols && x.b.ld == cols && x.c.ld == cols;
  while (begin < end) {
    const Index i = begin / cols;
    const Index j = begin % cols;
    const Index count = tight ? end - begin : std::min(cols - j, end - begin);
    body(&x.a(i, j), &x.b(i, j), &x.c(i, j), count);
    begin += count;
  }
}

template <class T, class Operation>
void apply_to_range(const Elementwise<T>& x, Operation operation, Index begin, Index end) {
  for_each_run(x, begin, end, [operation](const T* a, const T* b, T* c, Index count) {
    for (Index i = 0; i < count; ++i) c[i] = operation(a[i], b[i]);
  });
}

}  // namespace podium
