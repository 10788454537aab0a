#include "kernels/solve/lu/elimination.hpp"

#include <algorithm>
#include <utility>

#include "harness/device/card.hpp"
#include "kernels/common/side_stream.hpp"
#include "kernels/gemm/gemm.hpp"

namespace podium {
namespace {

constexpr Index widest_panel = 32;
constexpr Index most_sides_in_a_chain = 16;
/// Emulation reaches its rate only with a long k, and such wide blocks pay only while many columns are left.
constexpr Index wide_block = 2048;
constexpr Index wide_above = 12288;
constexpr int spared_for_panels = 16;  // Multiprocessors: one cluster.

/// Walks through the algorithm once at planning time, and keeps its launches.
template <class T>
class Schedule {
 public:
  /// `lu.pivots` may be null, to have them in the workspace.
  Schedule(const Lu<T>& lu, const EliminationOptions& options) : lu_(lu), n_(lu.a.rows), options_(options) {}

  void add_factorisation() { factor(0, n_); }

  void add_solution(MatrixView<T> b) {
    if (b.cols <= most_sides_in_a_chain) {
      chained_ = b;
      return;
    }
    for (Index first = 0; first < n_; first += widest_strip_step) {
      add_strips({.first = first, .width = step_width(first, n_), .only_moved = b});
    }
    solve_lower(0, n_, b);
    for (Index end = n_; end > 0; end -= widest_strip_step) {
      const Index first = std::max<Index>(end - widest_strip_step, 0);
      add_strips(
          {.first = first, .width = step_width(first, end), .exchanges = false, .upper = true, .solved = b});
      add_update(0, first, first, end, b);
    }
  }

  [[nodiscard]] Plan plan() && {
    Workspace needed;
    carve(needed);
    const Route route = route_;
    return {needed.used_bytes() + gemm_bytes_,
            [schedule = std::move(*this)](Workspace w, StreamHandle s) { schedule.run(w, s); }, route};
  }

 private:
  struct Memory {
    Lu<T> lu;
    std::byte* panel_scratch;
    SubstitutionBuffers<T> substitution;
    Workspace for_side_gemm;
    Workspace for_gemm;
  };
  using Step = std::function<void(const Memory&, StreamHandle)>;

  Memory carve(Workspace& workspace) const {
    return {{lu_.a, lu_.pivots != nullptr ? lu_.pivots : workspace.take<std::int32_t>(n_), lu_.info},
            workspace.take<std::byte>(panel_scratch_bytes(n_)),
            {chained_, workspace},
            Workspace(workspace.take<std::byte>(side_gemm_bytes_)),
            workspace};
  }

  void run(Workspace workspace, StreamHandle stream) const {
    const Memory memory = carve(workspace);
    const SubstitutionBuffers<T>& buffers = memory.substitution;
    if (chained_.cols > 0)
      check(cudaMemsetAsync(buffers.counters, 0, buffers.counter_count() * sizeof(int), stream));
    for (const Step& step : steps_) step(memory, stream);
    if (chained_.cols > 0) substitute(memory.lu, chained_, buffers, stream);
  }

  [[nodiscard]] MatrixView<T> columns(Index begin, Index end) const {
    return lu_.a.block(0, begin, n_, end - begin);
  }
  static int step_width(Index first, Index end) {
    return static_cast<int>(std::min<Index>(end - first, widest_strip_step));
  }

  /// Whether the column lies in a wide block. Those have no look-ahead: their own updates need the whole
  /// card.
  [[nodiscard]] bool is_in_wide_block(Index column) const {
    return options_.allow_emulation && n_ - column / wide_block * wide_block > wide_above;
  }

  [[nodiscard]] Index panel_width_at(Index column) const {
    return panel_width<T>(n_ - column, is_in_wide_block(column));
  }

  /// The width of the blocks into which columns [first, end) are cut. An update must be wide to keep the
  /// tensor cores busy; but while the columns fit in L2, saving launches counts for more.
  [[nodiscard]] Index block_width(Index first, Index end) const {
    const Index width = end - first;
    const Index height = n_ - first;
    const auto bytes = static_cast<double>(height * width * sizeof(T));
    if (width <= widest_panel || bytes <= 12e6) return panel_width_at(first);

    if (end == n_ && is_in_wide_block(first)) return wide_block;
    if (width > 8192 || (width == wide_block && is_in_wide_block(first))) return 512;
    if (width > 512) return 256;
    return width > 128 ? 128 : widest_panel;
  }

  /// Factorises columns [begin, end), exchanging rows within those columns alone.
  void factor(Index begin, Index end) {
    bool forked = false;
    for (Index first = begin; first < end;) {
      const Index stop = std::min(first + block_width(first, end), end);
      if (stop - first <= panel_width_at(first)) {
        steps_.push_back([=, alone = is_in_wide_block(first)](const Memory& memory, StreamHandle stream) {
          factor_panel(memory.lu, first, static_cast<int>(stop - first), alone, memory.panel_scratch, stream);
        });
      } else {
        factor(first, stop);
      }
      if (forked)
        steps_.push_back(
            [side = side_](const Memory& /*memory*/, StreamHandle stream) { side->join(stream); });
      exchange_and_solve(first, stop, columns(begin, first), columns(stop, end), forked);
      const Index put_off = begin == 0 && end == n_ ? columns_to_put_off(first, stop) : 0;
      add_update(stop, n_, first, stop, columns(stop, end - put_off));
      forked = put_off > 0;
      if (forked) add_side_update(first, stop, columns(end - put_off, end));
      first = stop;
    }
  }

  /// How many of the last columns get the update for [first, stop) while the next block is being factorised.
  /// That update spares the multiprocessors of one cluster, so it should last no longer than the
  /// factorisation does.
  [[nodiscard]] Index columns_to_put_off(Index first, Index stop) const {
    if (!options_.look_ahead || stop - first <= widest_panel || stop == n_) return 0;
    // On a slice of a card, the update would lose more than the factorisation gains.
    const int updating = card().multiprocessors - spared_for_panels;
    if (updating < 2 * spared_for_panels) return 0;
    const Index next_width = block_width(stop, n_);
    if (next_width <= widest_panel || is_in_wide_block(first)) return 0;
    const auto height = static_cast<double>(n_ - stop);
    const double factorising_s = static_cast<double>(next_width) * (1.5e-6 + 0.3e-9 * height);
    const bool emulates = std::is_same_v<Real<T>, float> && options_.allow_emulation;
    const double flops_per_s = (emulates ? 80e12 : 42e12) * updating / 116;  // As measured on so many.
    const double column_s =
        (is_complex<T> ? 8 : 2) * height * static_cast<double>(stop - first) / flops_per_s;
    const Index kept =
        std::max(next_width, round_up(n_ - stop - static_cast<Index>(factorising_s / column_s), 128));
    return std::max<Index>(n_ - stop - kept, 0);
  }

  /// Applies the exchanges of steps [first, stop) to both sets of columns, and solves for the rows of U on
  /// the right.
  void exchange_and_solve(Index first, Index stop, MatrixView<T> left, MatrixView<T> right, bool after_join) {
    const int width = step_width(first, stop);
    add_strips(
        {.first = first, .width = width, .after_join = after_join, .only_moved = left, .solved = right});
    for (Index next = first + width; next < stop; next += widest_strip_step) {
      add_strips({.first = next, .width = step_width(next, stop), .only_moved = left});
      add_strips({.first = next, .width = step_width(next, stop), .only_moved = right});
    }
    solve_lower(first, stop, right, true);
  }

  /// Solves with L's diagonal block [begin, end), by halves, so that most products have a long k.
  void solve_lower(Index begin, Index end, MatrixView<T> target, bool first_step_is_done = false) {
    if (end - begin > widest_strip_step) {
      const Index middle = begin + round_up((end - begin) / 2, widest_strip_step);
      solve_lower(begin, middle, target, first_step_is_done);
      add_update(middle, end, begin, middle, target);
      solve_lower(middle, end, target);
    } else if (!first_step_is_done) {
      add_strips({.first = begin, .width = step_width(begin, end), .exchanges = false, .solved = target});
    }
  }

  void add_strips(StripWork<T> work) {
    // Blocks that start early would sit on multiprocessors that the side update is about to need, and drive
    // it onto the panel's. A graph starts that update sooner than they come.
    if (std::exchange(just_forked_, false) && options_.launched_singly) work.after_join = true;
    steps_.push_back(
        [work](const Memory& memory, StreamHandle stream) { process_strips(memory.lu, work, stream); });
  }

  /// Rows [top, bottom) of `target` lose A's block in those rows and columns [first, stop), times rows
  /// [first, stop).
  Plan plan_update(Index top, Index bottom, Index first, Index stop, MatrixView<T> target,
                   GemmOptions options) {
    const Gemm<T> gemm =
        make_gemm<T>(lu_.a.block(top, first, bottom - top, stop - first), Op::none,
                     target.block(first, 0, stop - first, target.cols), Op::none,
                     target.block(top, 0, bottom - top, target.cols), convert<T>(-1.0), convert<T>(1.0));
    options.allow_emulation = options_.allow_emulation;
    // One long product from int8 errs more than the several short native ones that it replaces, unless it
    // takes the extra modulus.
    options.survey = Survey::never;
    options.ozaki = {.workspace_limit_bytes = static_cast<double>(n_ * n_) * sizeof(T) / 4,
                     .most_accurate = true};
    Plan update = plan_best_gemm(gemm, options);
    if (route_.ceiling.empty() || update.route.products > route_.products) {
      route_ = {.ceiling = update.route.ceiling, .products = update.route.products};
    }
    return update;
  }

  void add_update(Index top, Index bottom, Index first, Index stop, MatrixView<T> target) {
    if (top == bottom || target.cols == 0) return;
    Plan update = plan_update(top, bottom, first, stop, target, {.follows_kernel = true});
    gemm_bytes_ = std::max(gemm_bytes_, update.workspace_bytes);
    steps_.push_back([run = std::move(update.run)](const Memory& memory, StreamHandle stream) {
      run(memory.for_gemm, stream);
    });
  }

  void add_side_update(Index first, Index stop, MatrixView<T> target) {
    Plan update = plan_update(stop, n_, first, stop, target, {.spared_multiprocessors = spared_for_panels});
    side_gemm_bytes_ = std::max(side_gemm_bytes_, update.workspace_bytes);
    just_forked_ = true;
    if (!side_) side_ = std::make_shared<SideStream>();
    steps_.push_back([side = side_, run = std::move(update.run)](const Memory& memory, StreamHandle stream) {
      run(memory.for_side_gemm, side->fork_from(stream));
    });
  }

  Lu<T> lu_;
  Index n_;
  EliminationOptions options_;
  std::vector<Step> steps_;
  MatrixView<T> chained_;  ///< Right-hand sides for `substitute`.
  std::size_t gemm_bytes_ = 0;
  std::size_t side_gemm_bytes_ = 0;
  std::shared_ptr<SideStream> side_;
  bool just_forked_ = false;
  Route route_;
};

}  // namespace

template <class T>
Plan plan_lu(const Lu<T>& lu, const EliminationOptions& options) {
  Schedule<T> schedule(lu, options);
  schedule.add_factorisation();
  return std::move(schedule).plan();
}

template <class T>
Plan plan_substitution(const Lu<T>& lu, MatrixView<T> b, const EliminationOptions& options) {
  Schedule<T> schedule(lu, options);
  schedule.add_solution(b);
  return std::move(schedule).plan();
}

template <class T>
Plan plan_elimination(const Solve<T>& system, const EliminationOptions& options) {
  Schedule<T> schedule({.a = system.a, .info = system.info}, options);
  schedule.add_factorisation();
  schedule.add_solution(system.b);
  return std::move(schedule).plan();
}

#define PODIUM_INSTANTIATE(T)                                                              \
  template Plan plan_lu(const Lu<T>&, const EliminationOptions&);                          \
  template Plan plan_substitution(const Lu<T>&, MatrixView<T>, const EliminationOptions&); \
  template Plan plan_elimination(const Solve<T>&, const EliminationOptions&);
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
