// Podium's GEMM kernels. Each function looks at the shapes and addresses, and returns a Plan: how much
// workspace the kernel needs, and a function that enqueues it on a stream without waiting.
#pragma once

#include <optional>

#include "kernels/common/batch.hpp"
#include "kernels/gemm/ozaki/settings.hpp"
#include "kernels/gemm/rated_card.hpp"

namespace podium {

/// A step of the tensor cores' pipelines takes so many bytes of each line.
inline constexpr int row_bytes = 128;

/// Whether an emulated product looks at each element, where its guard would else reject the input.
enum class Survey : std::uint8_t {
  if_cheap,
  never,
  always,
  without_repair,  ///< For tests: this makes the result wrong.
};

struct GemmOptions {
  bool allow_emulation = true;
  /// The stream's previous operation is one of Podium's kernels, so this one may start its prologue early.
  bool follows_kernel = false;
  /// Kernels whose blocks stay until all is done leave so many multiprocessors to other streams.
  int spared_multiprocessors = 0;
  /// An element may err by u times the norms of its two lines, as in a unitary transformation. Then
  /// `split_f16` takes wide ranges and triangles as they are.
  bool normwise = false;
  Survey survey = Survey::if_cheap;
  OzakiSettings ozaki;
};

/// A plan, and the clocks that the cost model expects of it.
struct CostedPlan {
  Plan plan;
  double clocks = 0;

  void keep_if_faster(std::optional<CostedPlan> other) {
    if (other && other->clocks < clocks) *this = std::move(*other);
  }
};

/// The ceiling of kernels that multiply T on CUDA cores.
template <class T>
inline constexpr const char* core_ceiling = std::is_same_v<Real<T>, double> ? "f64" : "f32";

/// The ceiling of kernels that multiply a narrow T on tensor cores.
template <class T>
inline constexpr const char* tensor_ceiling = std::is_same_v<T, Tf32> ? "tf32_tensor" : "f16_tensor";

/// Whether every row of the matrix starts on a 16-byte boundary.
template <class T>
PODIUM_HD bool rows_are_aligned(const T* data, Index ld) {
  return (reinterpret_cast<std::uintptr_t>(data) | (ld * sizeof(T))) % 16 == 0;
}

template <class T>
bool factors_are_aligned(const Batch<Gemm<T>>& batch) {
  const auto& [a, b, c, alpha, beta] = batch.first;
  return rows_are_aligned(a.data, a.ld | batch.strides[0]) &&
         rows_are_aligned(b.data, b.ld | batch.strides[1]);
}

/// For a Route's name: "128x256", or "64x64, k in 8 parts".
inline std::string tiling_name(int m, int n, int parts = 1) {
  return std::to_string(m) + "x" + std::to_string(n) +
         (parts > 1 ? ", k in " + std::to_string(parts) + " parts" : "");
}

template <class T>
Plan plan_shared_tiled(const Gemm<T>& gemm);

template <class T>
Plan plan_wmma(const Gemm<T>& gemm);

/// For a product with one row or column, in any layout. It takes any other as so many of those.
template <class T>
Plan plan_by_vectors(const Gemm<T>& gemm, const GemmOptions& options = {},
                     const RatedCard& card = rated_card());

/// The fastest of Podium's kernels for the type, the shape and the card.
template <class T>
Plan plan_best_gemm(const Gemm<T>& gemm, const GemmOptions& options = {},
                    const RatedCard& card = rated_card());

template <class T>
Plan plan_batched_gemm(const Batch<Gemm<T>>& batch, const GemmOptions& options = {},
                       const RatedCard& card = rated_card());

}  // namespace podium
