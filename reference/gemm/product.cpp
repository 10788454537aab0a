#include "reference/gemm/product.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "harness/base/error.hpp"
#include "harness/base/parallel.hpp"
#include "reference/openblas.hpp"

namespace podium {
namespace {

/// A case needs four references, so this keeps the host under a second or two a case.
constexpr double longest_host_reference_s = 0.25;
constexpr double widening_s_per_element = 2e-9;  // For a thin product this outweighs the arithmetic.
constexpr int confirmed_rows = 8;
constexpr int confirmed_elements = 16;

/// A quarter of the card's panels: host memory is to stay within a small multiple of the operands'.
Index host_panel_depth(Index lines, Index k) { return std::min(reference_panel_depth(4 * lines), k); }

/// Some lines of a factor over a stretch of k, widened, with their absolute values.
template <class T>
class Panel {
 public:
  Panel(const Factor<T>& factor, const std::vector<Index>& lines, Index depth)
      : factor_(factor),
        lines_(lines),
        values_(std::make_unique_for_overwrite<Wide<T>[]>(lines.size() * depth)),
        sizes_(std::make_unique_for_overwrite<double[]>(lines.size() * depth)) {}

  void load(Index first, Index depth) {
    depth_ = depth;
    const MatrixView<const double> stored = sizes().stored();
    parallel_for(stored.rows, stored.cols, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        for (Index j = 0; j < stored.cols; ++j) {
          // Backwards along k. In its own order, OpenBLAS would repeat its rounding errors and seem to have
          // none.
          const Index last = first + depth - 1;
          const T x = factor_.k_contiguous ? factor_(lines_[i], last - j) : factor_(lines_[j], last - i);
          values_[i * stored.ld + j] = convert<Wide<T>>(x);
          sizes_[i * stored.ld + j] = modulus(convert<Wide<T>>(x));
        }
      }
    });
  }

  [[nodiscard]] Factor<Wide<T>> values() const { return factor_of(values_.get()); }
  [[nodiscard]] Factor<double> sizes() const { return factor_of(sizes_.get()); }

 private:
  template <class W>
  [[nodiscard]] Factor<W> factor_of(const W* data) const {
    const Index lines = std::ssize(lines_);
    return {data, lines, depth_, std::max<Index>(factor_.k_contiguous ? depth_ : lines, 1),
            factor_.k_contiguous};
  }

  Factor<T> factor_;
  const std::vector<Index>& lines_;
  std::unique_ptr<Wide<T>[]> values_;
  std::unique_ptr<double[]> sizes_;
  Index depth_ = 0;
};

std::vector<Index> all_lines(Index count) {
  std::vector<Index> lines(count);
  std::iota(lines.begin(), lines.end(), 0);
  return lines;
}

/// The given rows of the reference, by OpenBLAS.
template <class T>
ReferenceMemory host_product(const Gemm<T>& gemm, const std::vector<Index>& rows) {
  using W = Wide<T>;
  const Index m = std::ssize(rows);
  const Index n = gemm.n();
  auto owned = std::make_unique_for_overwrite<Complex64[]>(
      ceil_div(ReferenceProduct<T>::bytes(m * n), sizeof(Complex64)));
  auto* const sums = reinterpret_cast<W*>(owned.get());
  auto* const magnitudes = reinterpret_cast<double*>(sums + m * n);

  const std::vector<Index> columns = all_lines(n);
  const Index step = host_panel_depth(m + n, gemm.k());
  Panel<T> a(gemm.a, rows, step);
  Panel<T> b(gemm.b, columns, step);
  for (Index first = 0; first == 0 || first < gemm.k(); first += std::max<Index>(step, 1)) {
    a.load(first, std::min(step, gemm.k() - first));
    b.load(first, std::min(step, gemm.k() - first));
    const double kept = first == 0 ? 0 : 1;
    blas_gemm<W>({a.values(), b.values(), {sums, m, n, n}, convert<W>(1.0), convert<W>(kept)});
    blas_gemm<double>({a.sizes(), b.sizes(), {magnitudes, m, n, n}, 1, kept});
  }
  return {reinterpret_cast<const std::byte*>(sums), "OpenBLAS in 64 bits", std::move(owned)};
}

/// Two honest 64-bit sums differ by less than this, or are both not finite.
template <class W>
void require_agreement(W sum, double magnitude, W other_sum, double other_magnitude, Index k,
                       const char* source) {
  if (!std::isfinite(magnitude) && !std::isfinite(other_magnitude)) return;
  const double slack = static_cast<double>(k + 32) * (4 * 0x1p-53 * other_magnitude + 4 * 0x1p-1074);
  if (modulus(sum - other_sum) <= slack && std::fabs(magnitude - other_magnitude) <= slack) return;
  throw MachineError(
      fmt::format("the reference from {} is itself wrong, so nothing can be verified", source));
}

template <class T>
void confirm_elements(const Gemm<T>& gemm, const ReferenceProduct<T>& reference, std::mt19937_64& random) {
  for (int draw = 0; draw < confirmed_elements; ++draw) {
    const auto i = static_cast<Index>(random() % gemm.m());
    const auto j = static_cast<Index>(random() % gemm.n());
    Wide<T> sum{};
    double magnitude = 0;
    for (Index p = 0; p < gemm.k(); ++p) {
      const auto a = convert<Wide<T>>(gemm.a(i, p));
      const auto b = convert<Wide<T>>(gemm.b(j, p));
      sum = multiply_add(a, b, sum);
      magnitude += modulus(a) * modulus(b);
    }
    const Index at = i * gemm.n() + j;
    require_agreement(reference.sums[at], reference.magnitudes[at], sum, magnitude, gemm.k(), "OpenBLAS");
  }
}

template <class T>
void confirm_rows(const Gemm<T>& gemm, const ReferenceProduct<T>& reference, std::mt19937_64& random) {
  std::vector<Index> rows(confirmed_rows, gemm.m() - 1);
  std::generate(rows.begin() + 1, rows.end(), [&] { return static_cast<Index>(random() % gemm.m()); });
  const ReferenceMemory memory = host_product(gemm, rows);
  const ReferenceProduct<T> second(memory.data, confirmed_rows * gemm.n());
  for (Index at = 0; at < confirmed_rows * gemm.n(); ++at) {
    const Index there = rows[at / gemm.n()] * gemm.n() + at % gemm.n();
    require_agreement(reference.sums[there], reference.magnitudes[there], second.sums[at],
                      second.magnitudes[at], gemm.k(), "the GPU");
  }
}

}  // namespace

double reference_bytes(const Task& task) {
  const Index m = task.shape.at(0);
  const Index n = task.shape.at(1);
  const auto lines = static_cast<double>(m + n);
  const double panel_elements = lines * static_cast<double>(host_panel_depth(m + n, task.shape.at(2)));
  const double element_bytes = is_complex_dtype(task.dtype) ? 24 : 16;
  return (static_cast<double>(m) * static_cast<double>(n) + panel_elements) * element_bytes +
         lines * sizeof(Index);
}

ReferenceMemory reference_product(const Task& task, const Operands& inputs, Checker& checker) {
  return with_type(FloatTypes{}, task.dtype, [&]<class T>() -> ReferenceMemory {
    const Gemm<T> gemm = gemm_of<T>(task, inputs);
    const Index elements = gemm.m() * gemm.n();
    const double flops =
        (is_complex<T> ? 10 : 4) * static_cast<double>(elements) * static_cast<double>(gemm.k());
    std::mt19937_64 random(std::random_device{}());

    const double widening_s = widening_s_per_element * static_cast<double>((gemm.m() + gemm.n()) * gemm.k());
    if (host_time_s(flops) + widening_s > longest_host_reference_s &&
        checker.f64_flops() > 2 * host_f64_flops()) {
      if (const std::byte* const data = checker.compute(ReferenceProduct<T>::bytes(elements))) {
        confirm_rows(gemm, {data, elements}, random);
        return {data, fmt::format("the GPU in 64 bits, confirmed by OpenBLAS on {} rows", confirmed_rows)};
      }
    }
    ReferenceMemory memory = host_product(gemm, all_lines(gemm.m()));
    confirm_elements(gemm, {memory.data, elements}, random);
    return memory;
  });
}

}  // namespace podium
