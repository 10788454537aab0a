// Registers every tiling of the tensor-core kernels as a variant, whether or not the cost models would choose
// it, so that `podium-tilings check` takes each through every awkward case, and `podium-tilings run` can time
// them.
#include <algorithm>

#include "harness/core/registry.hpp"
#include "kernels/gemm/dmma/pipelined.hpp"
#include "kernels/gemm/dmma/tiling.hpp"
#include "kernels/gemm/mma.hpp"
#include "kernels/gemm/ozaki.hpp"
#include "kernels/gemm/split_f16.hpp"
#include "kernels/gemm/split_k.hpp"
#include "kernels/gemm/wgmma.hpp"

namespace podium {
namespace {

using WideTypes = Types<double, Complex64>;

/// Enough steps for every part of k, in the types with the fewest.
constexpr Index least_depth_to_split = 512;

void add(const std::string& name, int min_arch, std::map<DType, Planner> planners) {
  Register<Variant>({.problem = "gemm",
                     .name = name,
                     .summary = "a fixed tiling",
                     .rung = 100,
                     .min_arch = min_arch,
                     .planners = std::move(planners)});
}

template <class Made>
Made required(std::optional<Made> made) {
  if (!made) throw Unsupported("the kernel declines this shape");
  return *std::move(made);
}

template <class T>
Plan forced(const Gemm<T>& gemm, const WgmmaTiling& tiling) {
  if (tiling.tile >= wgmma_tile_count(sizeof(T))) throw Unsupported("the type has fewer tiles");
  return required(plan_wgmma(gemm, tiling)).plan;
}

void add_wgmma_tile(int tile, int cluster) {
  const std::string suffix = "_tile" + std::to_string(tile) + (cluster > 1 ? "_pairs" : "");
  const auto tiling = [=](Index k) { return WgmmaTiling{tile, cluster, k >= least_depth_to_split ? 3 : 1}; };
  add("wgmma" + suffix, 90,
      gemm_planners(NarrowTypes{}, [=](const auto& gemm) { return forced(gemm, tiling(gemm.k())); }));
  if (cluster == 1) {
    add("wgmma" + suffix + "_gathered", 90, gemm_planners(NarrowTypes{}, [=](const auto& gemm) {
          const bool splits = gemm.k() >= least_depth_to_split / 2;
          return forced(gemm, {.tile = tile, .parts = splits ? 2 : 1, .gathers = splits});
        }));
  }
  if (tile >= split_f16_tiles) return;
  add("split_f16" + suffix, 90, gemm_planners(Types<float, Complex32>{}, [=](const auto& gemm) {
        return required(plan_split_f16(gemm, {}, rated_card(), tiling(gemm.k()))).plan;
      }));
}

void add_mma_tile(int tile) {
  add("mma_tile" + std::to_string(tile), 75, gemm_planners(NarrowTypes{}, [=](const auto& gemm) {
        return plan_mma(gemm, rated_card(), MmaTiling{tile, gemm.k() >= least_depth_to_split ? 3 : 1});
      }));
}

void add_dmma_tile(int tile) {
  add("dmma_tile" + std::to_string(tile), 80, gemm_planners(BlasTypes{}, [=]<class T>(const Gemm<T>& gemm) {
        if (tile >= std::ssize(dmma_tiles<T>())) throw Unsupported("the type has fewer tiles");
        return plan_dmma(gemm, {tile, gemm.k() >= least_depth_to_split ? 3 : 1});
      }));
}

void add_pipelined_dmma_tile(int tile) {
  add("dmma_by_tma_tile" + std::to_string(tile), 90, gemm_planners(WideTypes{}, [=](const auto& gemm) {
        require_hopper();
        if (!suits_pipelined_dmma(gemm)) throw Unsupported("the kernel declines this shape");
        return plan_dmma(gemm, {.tile = tile, .pipelined = true});
      }));
}

void add_ozaki(const std::string& name, double (*workspace_limit)(double)) {
  add(name, 75, gemm_planners(Types<double, Complex64, Complex32>{}, [=](const auto& gemm) {
        return required(plan_ozaki(
                            gemm, {.survey = Survey::always,
                                   .ozaki = {.workspace_limit_bytes = workspace_limit(operand_bytes(gemm))}}))
            .plan;
      }));
}

[[maybe_unused]] const bool registered_all = [] {
  for (int tile = 0; tile < std::ssize(wgmma_tiles); ++tile) {
    for (const int cluster : {1, 2}) add_wgmma_tile(tile, cluster);
  }
  for (int tile = 0; tile < std::ssize(mma_tiles); ++tile) add_mma_tile(tile);
  for (int tile = 0; tile < std::ssize(dmma_tiles<double>()); ++tile) add_dmma_tile(tile);
  for (int tile = 0; tile < std::ssize(pipelined_dmma_tiles<double>()); ++tile) add_pipelined_dmma_tile(tile);
  add("by_vectors", 75, gemm_planners(FloatTypes{}, [](const auto& gemm) { return plan_by_vectors(gemm); }));
  add_ozaki("ozaki_whole", [](double /*operand_bytes*/) { return 1e12; });
  add_ozaki("ozaki_slabs", [](double operand_bytes) { return operand_bytes / 2; });
  return true;
}();

}  // namespace
}  // namespace podium
