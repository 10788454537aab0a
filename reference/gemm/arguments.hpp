// The arguments of C = alpha·op(A)·op(B) + beta·C, as every GEMM takes them.
#pragma once

#include <cstdint>

#include "harness/core/variant.hpp"

namespace podium {

enum class Op : std::uint8_t { none, transpose };

/// One side of a product, seen as lines of k elements: the rows of op(A), or the columns of op(B). Both sides
/// then look alike, and all that is left of a transpose is which way a line runs in memory.
template <class T>
struct Factor {
  const T* data = nullptr;
  Index lines = 0;
  Index depth = 0;
  Index ld = 0;
  bool k_contiguous = true;

  [[nodiscard]] PODIUM_HD Index line_stride() const { return k_contiguous ? ld : 1; }
  [[nodiscard]] PODIUM_HD Index k_stride() const { return k_contiguous ? 1 : ld; }
  PODIUM_HD const T& operator()(Index line, Index p) const {
    return data[line * line_stride() + p * k_stride()];
  }

  /// The matrix as it lies in memory.
  [[nodiscard]] PODIUM_HD MatrixView<const T> stored() const {
    return {data, k_contiguous ? lines : depth, k_contiguous ? depth : lines, ld};
  }
};

template <class T>
struct Gemm {
  Factor<T> a;
  Factor<T> b;
  MatrixView<T> c;
  Sum<T> alpha;
  Sum<T> beta;

  [[nodiscard]] PODIUM_HD Index m() const { return c.rows; }
  [[nodiscard]] PODIUM_HD Index n() const { return c.cols; }
  [[nodiscard]] PODIUM_HD Index k() const { return a.depth; }

  /// With beta = 0, C may hold NaN and must not be read.
  [[nodiscard]] PODIUM_HD bool reads_c() const { return !(beta == Sum<T>{}); }

  /// Finishes one element from the sum of its products.
  PODIUM_HD void store(Index i, Index j, Sum<T> sum) const {
    const Sum<T> scaled = alpha * sum;
    c(i, j) = convert<T>(reads_c() ? multiply_add(beta, convert<Sum<T>>(c(i, j)), scaled) : scaled);
  }
};

/// `a` and `b` are the matrices as stored. With alpha = 0 neither is read, as in BLAS.
template <class T>
Gemm<T> make_gemm(MatrixView<const T> a, Op op_a, MatrixView<const T> b, Op op_b, MatrixView<T> c,
                  Sum<T> alpha = convert<Sum<T>>(1.0), Sum<T> beta = {}) {
  const Index stored_depth = op_a == Op::none ? a.cols : a.rows;
  const Index depth = alpha == Sum<T>{} ? 0 : stored_depth;
  return {.a = {a.data, c.rows, depth, a.ld, op_a == Op::none},
          .b = {b.data, c.cols, depth, b.ld, op_b == Op::transpose},
          .c = c,
          .alpha = alpha,
          .beta = beta};
}

template <class T>
Gemm<T> gemm_of(const Task& task, const Operands& operands) {
  const auto op = [&](std::size_t i) { return task.op.at(i) == 't' ? Op::transpose : Op::none; };
  return make_gemm<T>(operands.view<const T>(0), op(0), operands.view<const T>(1), op(1), operands.view<T>(2),
                      convert<Sum<T>>(task.alpha), convert<Sum<T>>(task.beta));
}

/// One planner for each of `types`, from a template lambda that takes a Gemm.
template <class... Ts, class Function>
std::map<DType, Planner> gemm_planners(Types<Ts...> types, const Function& function) {
  return for_types(types, [function]<class T>(const Call& call) -> Plan {
    return function(gemm_of<T>(call.task, call.operands));
  });
}

}  // namespace podium
