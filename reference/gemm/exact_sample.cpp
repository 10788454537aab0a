#include "reference/gemm/exact_sample.hpp"

#include <algorithm>
#include <cmath>

#include "harness/base/parallel.hpp"

namespace podium {
namespace {

constexpr Index most_lines = 32;

/// Keeps the rounding error of every product and every addition, as in Ogita, Rump and Oishi's Dot2.
struct CompensatedSum {
  double high = 0;
  double low = 0;

  void add_product(double x, double y) {
    // Written as an fma, the rounded product cannot be fused into the additions below.
    const double product = std::fma(x, y, 0.0);
    const double sum = high + product;
    const double taken = sum - high;
    low += std::fma(x, y, -product) + ((high - (sum - taken)) + (product - taken));
    high = sum;
  }
};

/// The first and the last line are among them.
Index sampled_line(Index index, Index lines) {
  return lines <= most_lines ? index : index * (lines - 1) / (most_lines - 1);
}

}  // namespace

template <class T>
std::vector<ExactElement<T>> exact_sample(const Gemm<T>& gemm) {
  const Index rows = std::min(gemm.m(), most_lines);
  const Index cols = std::min(gemm.n(), most_lines);
  std::vector<ExactElement<T>> sample(rows * cols);
  parallel_for(rows * cols, 16 * gemm.k(), [&](Index begin, Index end) {
    for (Index at = begin; at < end; ++at) {
      const Index i = sampled_line(at % rows, gemm.m());
      const Index j = sampled_line(at / rows, gemm.n());
      CompensatedSum re;
      CompensatedSum im;
      for (Index p = 0; p < gemm.k(); ++p) {
        const auto a = convert<Complex64>(gemm.a(i, p));
        const auto b = convert<Complex64>(gemm.b(j, p));
        re.add_product(a.re, b.re);
        if constexpr (is_complex<T>) {
          re.add_product(-a.im, b.im);
          im.add_product(a.re, b.im);
          im.add_product(a.im, b.re);
        }
      }
      sample[at] = {i, j, convert<T>(Complex64{re.high, im.high}), convert<T>(Complex64{re.low, im.low})};
    }
  });
  return sample;
}

template std::vector<ExactElement<double>> exact_sample(const Gemm<double>&);
template std::vector<ExactElement<Complex64>> exact_sample(const Gemm<Complex64>&);

}  // namespace podium
