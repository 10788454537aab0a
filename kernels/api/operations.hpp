// The library's operations on the caller's matrices, wherever they lie and in either order. A matrix comes as
// an Array of its memory, which in column-major order is its transpose. They throw Failure.
#pragma once

#include "kernels/api/engine.hpp"

namespace podium::api {

/// Row-major C = alpha·op(A)·op(B) + beta·C, also of a batch if the engine takes those. Returns whether the
/// engine held all three matrices.
bool multiply(Engine& engine, Product product, bool conjugate_a, bool conjugate_b);

/// X may be B.
void solve_system(Engine& engine, bool by_columns, const Array& a, const Array& b, const Array& x);

void factorise(Engine& engine, bool by_columns, const Array& a, const Array& pivots);

/// Row-major A = U·diag(s)·V^H. The factors may be full, thin or empty.
void decompose(Engine& engine, const Decomposition& wanted);

// The same for a batch, on an engine that takes those. They return which members succeeded, and leave the
// others' results as they were.
std::vector<bool> solve_members(Engine& engine, bool by_columns, const Array& a, const Array& b,
                                const Array& x);
std::vector<bool> decompose_members(Engine& engine, const Decomposition& wanted);

}  // namespace podium::api
