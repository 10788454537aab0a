// f64 from exact int8 products, by Ozaki's second scheme. Lines are scaled and rounded to integers, their
// residues by 14 small moduli are multiplied on the int8 tensor cores, which are twenty to a thousand times
// as fast as the f64 units, and the Chinese remainder theorem rebuilds the product. cf32 needs 7 moduli. A
// guard checks the input on the device; a native kernel is enqueued too, and whichever is not wanted returns
// at once. The limits are the card's power and, for smaller sizes, the passes over memory before and after
// the products.
#include "kernels/gemm/ozaki.hpp"

#include "harness/core/registry.hpp"
#include "harness/device/check.hpp"
#include "kernels/gemm/native.hpp"
#include "kernels/gemm/ozaki/slabs.hpp"
#include "kernels/gemm/split_k.hpp"

namespace podium {
namespace {

double within_free_memory(double wanted) {
  constexpr double too_little_to_ask_about = 256e6;  // Asking takes longer than a small product.
  if (wanted < too_little_to_ask_about) return wanted;
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &total_bytes));
  return std::min(wanted, 0.9 * static_cast<double>(free_bytes));
}

template <class T>
Slab<T> slab_at(Gemm<T> gemm, OzakiBuffers<T> buffers, const Levels& levels, Index top, Index left) {
  const Index rows = std::min(buffers.a.lines, gemm.m() - top);
  const Index cols = std::min(buffers.b.lines, gemm.n() - left);
  const std::array first_lines = {top, gemm.m() + left};
  gemm.a.data = &gemm.a(top, 0);
  gemm.b.data = &gemm.b(left, 0);
  gemm.c = gemm.c.block(top, left, rows, cols);
  gemm.a.lines = buffers.a.lines = buffers.product.rows = rows;
  gemm.b.lines = buffers.b.lines = buffers.product.cols = cols;
  return {gemm,
          buffers.guarding.inverse_norms,
          first_lines,
          {buffers.a, buffers.b},
          buffers.product,
          buffers.guarding.guard,
          levels};
}

template <class T>
PlaneProduct residue_product(const Slab<T>& slab) {
  PlaneProduct job{slab.factors, slab.product, &slab.guard->planes, planes_per_modulus<T>};
  std::ranges::copy(moduli<T>().at, job.moduli.begin());
  return job;
}

template <class T>
Route route_of(int moduli, Index slabs, const std::string& survey = {}) {
  return {"ozaki, " + std::to_string(moduli) + " moduli" +
              (slabs > 1 ? ", in " + std::to_string(slabs) + " slabs" : "") + survey,
          "int8_tensor", moduli * (is_complex<T> ? 0.5 : 1)};
}

}  // namespace

template <class T>
std::optional<CostedPlan> plan_ozaki(const Gemm<T>& gemm, const GemmOptions& options, const RatedCard& card) {
  if (gemm.m() == 0 || gemm.n() == 0 || gemm.k() == 0) return std::nullopt;
  const double limit =
      within_free_memory(options.ozaki.workspace_limit_bytes.value_or(2.5 * operand_bytes(gemm)));
  // A survey is of the whole product, and may leave no room for a slab.
  const bool surveys = takes_survey(gemm, options, card, expected_clocks(gemm, {gemm.m(), gemm.n()}, card),
                                    plan_native(gemm, options, card).clocks) &&
                       choose_slabs(gemm, true, limit);
  const std::optional<SlabShape> shape = choose_slabs(gemm, surveys, limit);
  if (!shape) return std::nullopt;
  Workspace needed;
  const OzakiBuffers<T> sized(gemm, *shape, surveys, needed);
  const Fallback<T> fallback(gemm, card, static_cast<double>(sized.a.bytes() + sized.b.bytes()));
  const Levels levels = make_levels<T>(options.ozaki);
  const AnyBases<T> bases = card.fast_f64 ? AnyBases<T>(make_bases<T, Limbs>(levels.moduli))
                                          : make_bases<T, IntegerLimbs>(levels.moduli);
  const bool by_wgmma = card.arch == 90;
  const Index slabs = ceil_div(gemm.m(), shape->rows) * ceil_div(gemm.n(), shape->cols);

  Plan plan{.workspace_bytes = needed.used_bytes(),
            .route = route_of<T>(levels.moduli + levels.rules.first_level, slabs)};
  plan.run = [=](Workspace workspace, StreamHandle stream) {
    const OzakiBuffers<T> buffers(gemm, *shape, surveys, workspace);
    Guard* const guard = buffers.guarding.guard;
    check(cudaMemsetAsync(guard, 0, sizeof(Guard), stream));
    measure_lines(gemm, buffers.guarding, stream);
    survey(gemm, buffers.guarding, levels.rules, by_wgmma, stream);
    for (Index left = 0; left < gemm.n(); left += shape->cols) {
      for (Index top = 0; top < gemm.m(); top += shape->rows) {
        const Slab<T> slab = slab_at(gemm, buffers, levels, top, left);
        pack_residues(slab, left == 0 || shape->rows < gemm.m(), top == 0, stream);
        multiply_planes(residue_product(slab), by_wgmma, options.spared_multiprocessors, stream);
        rebuild_product(slab, bases, stream);
      }
    }
    if (options.survey != Survey::without_repair) repair(gemm, buffers.guarding, levels.rules, stream);
    // A rejected input leaves the factors' planes free.
    fallback.run(Workspace(buffers.a.data), stream, options.spared_multiprocessors, &guard->rejected);
  };
  plan.route_taken = [=](Workspace workspace) {
    const Guard guard = read_guard(workspace);
    return guard.rejected != 0
               ? fallback.route("ozaki")
               : route_of<T>(levels.moduli + guard.level(levels.rules), slabs, guard.describe());
  };
  return CostedPlan{std::move(plan), expected_clocks(gemm, *shape, card)};
}

template <class T>
std::optional<CostedPlan> plan_ozaki_if_faster(const Gemm<T>& gemm, const GemmOptions& options,
                                               const RatedCard& card, double native_clocks,
                                               double rival_clocks) {
  const bool may_pay = rejection_clocks(gemm, card) <= native_clocks / 10 &&
                       expected_clocks(gemm, {gemm.m(), gemm.n()}, card) < rival_clocks;
  std::optional<CostedPlan> made = may_pay ? plan_ozaki(gemm, options, card) : std::nullopt;
  return made && made->clocks < rival_clocks ? made : std::nullopt;
}

#define PODIUM_INSTANTIATE(T)                                                                 \
  template std::optional<CostedPlan> plan_ozaki_if_faster(const Gemm<T>&, const GemmOptions&, \
                                                          const RatedCard&, double, double);  \
  template std::optional<CostedPlan> plan_ozaki(const Gemm<T>&, const GemmOptions&, const RatedCard&);
PODIUM_FOR_OZAKI_TYPES(PODIUM_INSTANTIATE)

namespace {

const Register<Variant> registration({
    .problem = "gemm",
    .name = "ozaki",
    .summary = "f64, cf64 and cf32 from exact int8 products, behind a guard",
    .rung = 19,
    .emulated = true,
    .planners = gemm_planners(Types<double, Complex64, Complex32>{},
                              [](const auto& gemm) {
                                return or_native(plan_ozaki(gemm, {.survey = Survey::always}), gemm);
                              }),
});

}  // namespace
}  // namespace podium
