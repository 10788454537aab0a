// Each element has one right answer: IEEE 754's, or the integer's modulo 2^32. Any NaN stands for any other.
// The arithmetic here shares no code with the variants'.
#include "reference/elementwise/verifier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "harness/base/parallel.hpp"
#include "reference/elementwise/arguments.hpp"

namespace podium {
namespace {

/// A double has more than twice a float's digits, so rounding twice gives what rounding once would.
template <class T>
T right_answer(char symbol, T a, T b) {
  using Wider = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;
  const Wider x = a;
  const Wider y = b;
  if (symbol == '+') return static_cast<T>(x + y);
  if (symbol == '-') return static_cast<T>(x - y);
  if (symbol == '*') return static_cast<T>(x * y);
  return std::is_integral_v<T> && y == 0 ? T{0} : static_cast<T>(x / y);
}

template <class T>
bool is_same_number(T x, T y) {
  return x == y ? std::signbit(x) == std::signbit(y) : std::isnan(x) && std::isnan(y);
}

template <class T>
class ElementwiseVerifier final : public Verifier {
 public:
  ElementwiseVerifier(char symbol, const Operands& inputs)
      : symbol_(symbol), a_(inputs.view<const T>(0)), b_(inputs.view<const T>(1)) {}

  [[nodiscard]] Finding check(const Operands& results) const override {
    const MatrixView<const T> c = results.view<const T>(2);
    Index wrong = 0;
    Index first_wrong = c.rows * c.cols;
    std::mutex mutex;
    parallel_for(c.rows, c.cols, [&](Index begin, Index end) {
      Index count = 0;
      Index first = 0;
      for (Index i = begin; i < end; ++i) {
        for (Index j = 0; j < c.cols; ++j) {
          if (is_right(c, i, j)) continue;
          if (count++ == 0) first = i * c.cols + j;
        }
      }
      const std::scoped_lock lock(mutex);
      wrong += count;
      if (count > 0) first_wrong = std::min(first_wrong, first);
    });

    Finding finding{.error = static_cast<double>(wrong), .bound = 0};
    if (wrong == 0) return finding;
    const Index i = first_wrong / c.cols;
    const Index j = first_wrong % c.cols;
    finding.verdict = Verdict::wrong_answer;
    finding.reason = fmt::format("C[{}][{}] is {}, not {} {} {} = {}; {} of {} elements are wrong", i, j,
                                 c(i, j), a_(i, j), symbol_, b_(i, j),
                                 right_answer(symbol_, a_(i, j), b_(i, j)), wrong, c.rows * c.cols);
    return finding;
  }

  [[nodiscard]] std::string method() const override { return "exact, on the host"; }

  [[nodiscard]] std::optional<WrongElements> locate_errors(const Operands& results) const override {
    const MatrixView<const T> c = results.view<const T>(2);
    WrongElements found{.operand = 2};
    for (Index i = 0; i < c.rows; ++i) {
      for (Index j = 0; j < c.cols; ++j) found.wrong.push_back(!is_right(c, i, j));
    }
    return found;
  }

 private:
  [[nodiscard]] bool is_right(MatrixView<const T> c, Index i, Index j) const {
    return is_same_number(c(i, j), right_answer(symbol_, a_(i, j), b_(i, j)));
  }

  char symbol_;
  MatrixView<const T> a_;
  MatrixView<const T> b_;
};

}  // namespace

std::unique_ptr<Verifier> make_elementwise_verifier(char symbol, DType dtype, const Operands& inputs) {
  return with_type(ElementwiseTypes{}, dtype, [&]<class T>() -> std::unique_ptr<Verifier> {
    return std::make_unique<ElementwiseVerifier<T>>(symbol, inputs);
  });
}

}  // namespace podium
