// The kernels of `ozaki` before and after its products of planes.
#pragma once

#include "kernels/gemm/guard/survey.hpp"
#include "kernels/gemm/ozaki/basis.hpp"
#include "kernels/gemm/ozaki/levels.hpp"

namespace podium {

template <class T>
inline constexpr int most_planes = planes_per_modulus<T> * most_moduli<T>;

/// A part of the product whose planes fit in the workspace, and the guard's verdict on the whole.
template <class T>
struct Slab {
  Gemm<T> gemm;
  const double* inverse_norms;
  std::array<Index, 2> first_lines;  ///< Among those, of its lines of A and of B.
  std::array<FactorPlanes, 2> factors;
  ProductPlanes product;
  Guard* guard;
  Levels levels;
};

/// Finds each line's norm and weight, and the widest angles. The guard must be zero.
template <class T>
void measure_lines(const Gemm<T>& gemm, const GuardBuffers& buffers, StreamHandle stream);

// Each of these must follow a kernel, and does nothing if the guard rejects the input.

/// Scales and rounds the factors that are asked for, and writes their residues. Records the guard's decision.
template <class T>
void pack_residues(const Slab<T>& slab, bool packs_a, bool packs_b, StreamHandle stream);

template <class T>
void rebuild_product(const Slab<T>& slab, const AnyBases<T>& bases, StreamHandle stream);

}  // namespace podium
