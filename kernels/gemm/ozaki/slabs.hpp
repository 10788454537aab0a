// Cuts a product into slabs whose planes fit in a given workspace, and says what they cost.
#pragma once

#include <optional>

#include "kernels/gemm/ozaki/pieces.hpp"

namespace podium {

struct SlabShape {
  Index rows;
  Index cols;
};

/// The workspace of a product, with planes for slabs up to a given shape.
template <class T>
struct OzakiBuffers {
  OzakiBuffers(const Gemm<T>& gemm, const SlabShape& shape, bool surveys, Workspace& workspace)
      : guarding(gemm.m(), gemm.n(), gemm.k(), surveys, workspace),
        a(FactorPlanes::carve(shape.rows, gemm.k(), most_planes<T>, workspace)),
        b(FactorPlanes::carve(shape.cols, gemm.k(), most_planes<T>, workspace)),
        product(ProductPlanes::carve(shape.rows, shape.cols, most_planes<T>, workspace)) {}

  GuardBuffers guarding;
  FactorPlanes a;
  FactorPlanes b;
  ProductPlanes product;
};

/// The largest slabs that need less than the limit.
template <class T>
std::optional<SlabShape> choose_slabs(const Gemm<T>& gemm, bool surveys, double workspace_limit_bytes);

template <class T>
double expected_clocks(const Gemm<T>& gemm, const SlabShape& shape, const RatedCard& card);

/// What an input that the guard rejects costs beside the native kernel, without a survey.
template <class T>
double rejection_clocks(const Gemm<T>& gemm, const RatedCard& card);

}  // namespace podium
