// Compares each block with OpenBLAS's, relative to the block's largest entry, and all else with the input.
//
// A squaring about doubles a relative error. Small blocks that cancel, and large overlaps, can do much worse
// through no fault of the variant. So where an answer misses the usual bound, the reference is computed again
// with simulated rounding errors, and the bound widens to a multiple of what those did to the block.
#include "reference/blocksquare/verifier.hpp"

#include <fmt/format.h>

#include <cfloat>
#include <cmath>
#include <cstring>

#include "harness/base/error.hpp"
#include "harness/base/parallel.hpp"
#include "harness/core/random.hpp"
#include "reference/blocksquare/sweep.hpp"

namespace podium {
namespace {

constexpr double unit_roundoff = 0x1p-53;
constexpr double sensitivity_margin = 1024;

double usual_bound(const BlockSquare& task) {
  constexpr Index most_doublings = 12;
  return std::ldexp(32 * (1 + std::sqrt(static_cast<double>(task.blocks.m))),
                    static_cast<int>(std::min(task.sweeps, most_doublings)));
}

/// Checks one element of OpenBLAS's product with a plain loop.
void require_sound(MatrixView<const double> old, MatrixView<const double> block, std::uint64_t draw) {
  const Index m = old.rows;
  const auto i = static_cast<Index>(draw % m);
  const auto j = static_cast<Index>(draw / m % m);
  double sum = 0;
  double magnitude = 0;
  for (Index p = 0; p < m; ++p) {
    sum += old(i, p) * old(p, j);
    magnitude += std::abs(old(i, p) * old(p, j));
  }
  const double bound = static_cast<double>(m + 32) * (unit_roundoff * magnitude + DBL_MIN);
  if (!(std::abs(block(i, j) - sum / 10) <= bound))
    throw MachineError("OpenBLAS's square of a block is wrong, so there is no reference");
}

/// Moves each element of the square by up to 2u·‖row‖·‖column‖/10.
void add_rounding_noise(MatrixView<const double> old, MatrixView<double> block, const RandomStream& random) {
  const Index m = old.rows;
  std::vector<double> rows(m);
  std::vector<double> columns(m);
  for (Index i = 0; i < m; ++i) {
    for (Index j = 0; j < m; ++j) {
      rows[i] += old(i, j) * old(i, j);
      columns[j] += old(i, j) * old(i, j);
    }
  }
  for (double& column : columns) column = std::sqrt(column);
  for (Index i = 0; i < m; ++i) {
    const double scale = 2 * unit_roundoff * blocksquare_scale * std::sqrt(rows[i]);
    for (Index j = 0; j < m; ++j) block(i, j) += scale * columns[j] * random.uniform<double>(i * m + j);
  }
}

struct Deviation {
  double error = 0;  ///< In units of u times the block's size.
  Index row = 0;
  Index col = 0;
};

class BlockSquareVerifier final : public Verifier {
 public:
  explicit BlockSquareVerifier(const BlockSquare& input)
      : input_(input),
        blocks_(input.blocks),
        storage_(copy_band(input)),
        reference_(blocks_.band(storage_.data())),
        sizes_(blocks_.count()) {
    const RandomStream random(0, 0);
    Index done = 0;
    sweep_with_blas({reference_, blocks_, input.sweeps},
                    [&](Index number, MatrixView<const double> old, MatrixView<double> block) {
                      require_sound(old, block, random.bits(done));
                      if (done++ / blocks_.count() == input.sweeps - 1)
                        sizes_[number] = largest_magnitude(block);
                      return true;
                    });
  }

  [[nodiscard]] Finding check(const Operands& results) const override {
    const MatrixView<const double> answer = results.view<const double>(0);
    if (const auto changed = find_change_outside(answer)) return {Verdict::wrong_answer, *changed};

    const std::vector<Deviation> found = deviations(answer);
    Finding worst{.error = 0, .bound = usual_bound(input_)};
    for (Index number = 0; number < blocks_.count(); ++number) {
      const auto [error, i, j] = found[number];
      double bound = usual_bound(input_);
      if (!(error <= bound)) bound = std::max(bound, sensitivity_margin * sensitivities()[number].error);
      if (!(error <= bound && std::isfinite(error))) {
        return {Verdict::wrong_answer,
                fmt::format("in block {} of {}, A[{}][{}] is {}, and should be {}", number + 1,
                            blocks_.count(), i, j, answer(i, j), reference_(i, j)),
                error, bound};
      }
      if (error > worst.error) worst = {.error = error, .bound = bound};
    }
    return worst;
  }

  [[nodiscard]] std::string method() const override {
    const auto vanished = std::ranges::count_if(sizes_, [](double size) { return size < DBL_MIN; });
    if (vanished == 0) return "OpenBLAS in f64";
    return fmt::format("OpenBLAS in f64; {} of {} blocks underflow to zero", vanished, sizes_.size());
  }

 private:
  [[nodiscard]] std::optional<std::string> find_change_outside(MatrixView<const double> answer) const {
    const Index n = blocks_.n;
    std::vector<Index> changed(n, n);  // The first such column of each row.
    const auto search = [&](Index i, Index begin, Index end) {
      const auto* const was = reinterpret_cast<const char*>(&input_.a(i, 0) + begin);
      const auto* const is = reinterpret_cast<const char*>(&answer(i, 0) + begin);
      const std::size_t bytes = (end - begin) * sizeof(double);
      if (std::memcmp(was, is, bytes) == 0) return;
      changed[i] = begin + (std::mismatch(was, was + bytes, is).first - was) / Index{sizeof(double)};
    };
    parallel_for(n, n, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        const bool in_band = i < blocks_.extent();
        search(i, in_band ? blocks_.end_at(i) : 0, n);
        if (in_band) search(i, 0, blocks_.begin_at(i));
      }
    });
    const auto first = std::ranges::find_if(changed, [n](Index column) { return column < n; });
    if (first == changed.end()) return std::nullopt;
    return fmt::format("changed A[{}][{}], which lies in no block", first - changed.begin(), *first);
  }

  /// The largest in each block. An element belongs to the last block that holds it.
  [[nodiscard]] std::vector<Deviation> deviations(MatrixView<const double> answer) const {
    const Index m = blocks_.m;
    const Index step = blocks_.step();
    const double underflow = static_cast<double>(m) * DBL_MIN;
    std::vector<Deviation> found(blocks_.count());
    parallel_for(blocks_.count(), m * step, [&](Index begin, Index end) {
      for (Index number = begin; number < end; ++number) {
        const Index top = number * step;
        const double unit = unit_roundoff * sizes_[number] + underflow;
        const Index own = number + 1 == blocks_.count() ? m : step;
        Deviation& worst = found[number];
        for (Index i = top; i < top + m; ++i) {
          for (Index j = top; j < top + (i < top + own ? m : own); ++j) {
            const double error = std::abs(answer(i, j) - reference_(i, j)) / unit;
            if (!(error <= worst.error) && !std::isnan(worst.error)) worst = {error, i, j};
          }
        }
      }
    });
    return found;
  }

  const std::vector<Deviation>& sensitivities() const {
    if (!sensitivities_.empty()) return sensitivities_;
    std::vector<double> storage = copy_band(input_);
    const MatrixView<double> noisy = blocks_.band(storage.data());
    std::uint64_t done = 0;
    sweep_with_blas({noisy, blocks_, input_.sweeps},
                    [&](Index /*number*/, MatrixView<const double> old, MatrixView<double> block) {
                      add_rounding_noise(old, block, RandomStream(0, ++done));
                      return true;
                    });
    return sensitivities_ = deviations(noisy);
  }

  BlockSquare input_;
  Blocks blocks_;
  std::vector<double> storage_;
  MatrixView<double> reference_;
  std::vector<double> sizes_;  ///< Each block's largest entry, as the last sweep wrote it.
  mutable std::vector<Deviation> sensitivities_;
};

}  // namespace

std::unique_ptr<Verifier> make_blocksquare_verifier(const BlockSquare& input) {
  return std::make_unique<BlockSquareVerifier>(input);
}

}  // namespace podium
