#include "kernels/api/operations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reference/solve/arguments.hpp"

namespace podium::api {
namespace {

/// Long rows start on 16-byte boundaries, which the fastest kernels want.
Array allocate(Engine& engine, DType dtype, Index rows, Index cols, Index count = 1) {
  const auto element_bytes = static_cast<Index>(size_of(dtype));
  const Index ld = cols < 64 ? cols : round_up(cols * element_bytes, 16) / element_bytes;
  return {dtype,
          engine.allocate(count * rows * ld * element_bytes),
          rows,
          cols,
          ld,
          count,
          count > 1 ? rows * ld : 0};
}

Array room_for(Engine& engine, const Array& like) {
  return allocate(engine, like.dtype, like.rows, like.cols, like.count);
}

Array copy_of(Engine& engine, const Array& from) {
  const Array copy = room_for(engine, from);
  engine.copy(from, copy);
  return copy;
}

/// The array itself if the engine can read it, else a copy.
Array readable(Engine& engine, const Array& from) {
  return engine.holds(from) ? from : copy_of(engine, from);
}

/// The array itself if the engine can write it, else room for a result that `deliver` takes there.
Array writable(Engine& engine, const Array& to) {
  return to.empty() || engine.holds(to) ? to : room_for(engine, to);
}

void deliver(Engine& engine, const Array& result, const Array& to) {
  if (result.data != to.data && !to.empty()) engine.copy(result, to);
}

Array transpose_of(Engine& engine, const Array& from, bool conjugate = false) {
  const Array transpose = allocate(engine, from.dtype, from.cols, from.rows, from.count);
  engine.transpose(readable(engine, from), transpose, conjugate);
  return transpose;
}

void deliver_transpose(Engine& engine, const Array& result, const Array& to) {
  const Array transpose = writable(engine, to);
  engine.transpose(result, transpose, /*conjugate=*/false);
  deliver(engine, transpose, to);
}

bool spans_overlap(const Array& x, const Array& y) {
  const auto x_begin = reinterpret_cast<std::uintptr_t>(x.data);
  const auto y_begin = reinterpret_cast<std::uintptr_t>(y.data);
  return x_begin < y_begin + y.span_bytes() && y_begin < x_begin + x.span_bytes();
}

/// A pass that leaves a row-major copy of the matrix in the engine's memory.
Pass staging(Engine& engine, bool by_columns, const Array& from, const char* complaint) {
  if (by_columns) return {transpose_of(engine, from), complaint};
  if (!engine.holds(from)) return {copy_of(engine, from), complaint};
  return {from, complaint, room_for(engine, from)};
}

Array staged_by(const Pass& pass) { return pass.to.data != nullptr ? pass.to : pass.from; }

/// Calls deliver(first, count) for each run of members that succeeded.
template <class Deliver>
void for_each_run(const std::vector<bool>& succeeded, const Deliver& deliver) {
  for (auto end = succeeded.begin(); end != succeeded.end();) {
    const auto first = std::find(end, succeeded.end(), true);
    end = std::find(first, succeeded.end(), false);
    if (first != end) deliver(first - succeeded.begin(), end - first);
  }
}

void require_good_pivots(std::int32_t info) {
  if (info == info_not_finite) throw Failure(PODIUM_NOT_FINITE, "the elimination overflows");
  if (info != 0) {
    throw Failure(PODIUM_SINGULAR,
                  fmt::format("A is singular: the pivot of column {}, counted from 1, is zero", info));
  }
}

}  // namespace

bool multiply(Engine& engine, Product product, bool conjugate_a, bool conjugate_b) {
  const Array c = product.c;
  const bool reads_factors = !product.a.empty() && !(product.alpha == Complex64{});
  const bool all_held =
      engine.holds(c) && (!reads_factors || (engine.holds(product.a) && engine.holds(product.b)));
  product.c = product.beta == Complex64{} ? writable(engine, c) : readable(engine, c);

  const auto stage = [&](Array& factor, Op& op, bool conjugate) {
    if (!reads_factors) {
      factor = {factor.dtype, product.c.data, factor.rows, factor.cols,
                factor.ld};  // It may be null or foreign, and planners look at addresses.
    } else if (conjugate) {
      factor = transpose_of(engine, factor, /*conjugate=*/true);
      op = Op::none;
    } else {
      factor = spans_overlap(factor, product.c) ? copy_of(engine, factor) : readable(engine, factor);
    }
  };
  stage(product.a, product.op_a, conjugate_a);
  stage(product.b, product.op_b, conjugate_b);

  engine.gemm(product);
  deliver(engine, product.c, c);
  return all_held;
}

void solve_system(Engine& engine, bool by_columns, const Array& a, const Array& b, const Array& x) {
  const Pass matrix = staging(engine, by_columns, a, "A holds NaN or Inf");
  const Pass sides = staging(engine, by_columns, b, "B holds NaN or Inf");
  const Array factors = staged_by(matrix);
  const Array solution = staged_by(sides);
  engine.check_finite(matrix, sides);
  engine.solve(factors, solution, require_good_pivots);
  engine.check_finite({factors, "the elimination overflows"}, {solution, "the solution overflows"});
  engine.copy_if_all_is_well(by_columns ? transpose_of(engine, solution) : solution, x);
  engine.finish();
}

void factorise(Engine& engine, bool by_columns, const Array& a, const Array& pivots) {
  const Array factors = by_columns ? transpose_of(engine, a) : readable(engine, a);
  const Array exchanges = writable(engine, pivots);
  engine.check_finite({factors, "A holds NaN or Inf"}, {});
  engine.wait();
  std::int32_t info = 0;
  engine.lu(factors, exchanges, [&info](std::int32_t status) { info = status; });
  engine.check_finite({factors, "the elimination overflows"}, {});
  if (by_columns) {
    deliver_transpose(engine, factors, a);
  } else {
    deliver(engine, factors, a);
  }
  deliver(engine, exchanges, pivots);
  engine.finish();
  require_good_pivots(info);
}

void decompose(Engine& engine, const Decomposition& wanted) {
  const Array a = readable(engine, wanted.a);
  engine.check_finite({a, "A holds NaN or Inf"}, {});
  const Decomposition staged{a, writable(engine, wanted.s), writable(engine, wanted.u),
                             writable(engine, wanted.vh)};
  engine.wait();
  engine.svd(staged, [](std::int32_t info) {
    if (info == info_not_finite) throw Failure(PODIUM_NOT_FINITE, "the norm of A overflows");
    if (info != 0) throw Failure(PODIUM_NO_CONVERGENCE, "the SVD did not converge");
  });
  engine.wait();
  deliver(engine, staged.s, wanted.s);
  deliver(engine, staged.u, wanted.u);
  deliver(engine, staged.vh, wanted.vh);
  engine.finish();
}

std::vector<bool> solve_members(Engine& engine, bool by_columns, const Array& a, const Array& b,
                                const Array& x) {
  const Array solutions = allocate(engine, x.dtype, a.rows, by_columns ? x.rows : x.cols, x.count);
  std::vector<bool> succeeded =
      engine.batches()->solve(by_columns, readable(engine, a), readable(engine, b), solutions);
  const Array results = by_columns ? transpose_of(engine, solutions) : solutions;
  for_each_run(succeeded, [&](Index first, Index count) {
    deliver(engine, results.slice(first, count), x.slice(first, count));
  });
  engine.finish();
  return succeeded;
}

std::vector<bool> decompose_members(Engine& engine, const Decomposition& wanted) {
  const auto room = [&](const Array& factor) { return factor.empty() ? factor : room_for(engine, factor); };
  const Decomposition staged{readable(engine, wanted.a), room(wanted.s), room(wanted.u), room(wanted.vh)};
  std::vector<bool> succeeded = engine.batches()->svd(staged);
  for_each_run(succeeded, [&](Index first, Index count) {
    for (const auto part : {&Decomposition::s, &Decomposition::u, &Decomposition::vh})
      deliver(engine, (staged.*part).slice(first, count), (wanted.*part).slice(first, count));
  });
  engine.finish();
  return succeeded;
}

}  // namespace podium::api
