// The fastest kernel that multiplies f32, f64 or a complex type without emulation: `dmma` or
// `register_tiled`.
#pragma once

#include <optional>

#include "kernels/gemm/dmma/tiling.hpp"
#include "kernels/gemm/register_tiled.hpp"

namespace podium {

/// A Hopper with all its 64-bit units does f64 on tensor cores as fast as f32 on CUDA cores, and comes nearer
/// to that peak. `dmma` widens f32 only there.
template <class T>
bool prefers_dmma(const RatedCard& card) {
  return std::is_same_v<Real<T>, double> ? card.arch >= 80 : card.arch == 90 && card.fast_f64;
}

template <class T>
CostedPlan plan_native(const Gemm<T>& gemm, const GemmOptions& options = {},
                       const RatedCard& card = rated_card());

/// The plan that was made, or the native one if none was.
template <class T>
Plan or_native(std::optional<CostedPlan> made, const Gemm<T>& gemm) {
  return made ? std::move(made->plan) : plan_native(gemm).plan;
}

/// The same kernel, enqueued behind an emulated product for the input that its guard rejects.
template <class T>
class Fallback {
 public:
  Fallback(const Gemm<T>& gemm, const RatedCard& card, double workspace_limit_bytes);

  /// It must follow a kernel, and does nothing if `rejected` points to 0.
  void run(Workspace workspace, StreamHandle stream, int spared_multiprocessors, const int* rejected) const;

  [[nodiscard]] Route route(const std::string& variant) const;

 private:
  Gemm<T> gemm_;
  std::optional<DmmaTiling> dmma_;
  RegisterTiling registers_;
};

}  // namespace podium
