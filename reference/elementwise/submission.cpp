#include "reference/elementwise/submission.hpp"

#include <fmt/format.h>

namespace podium {
namespace {

constexpr const char* host_body = R"(#pragma omp parallel for if (rows * cols > 100000)
  for (int64_t i = 0; i < rows; ++i) {
    for (int64_t j = 0; j < cols; ++j) c[i * ld + j] = combine(a[i * ld + j], b[i * ld + j]);
  }
)";

constexpr const char* kernel = R"(
// One thread for each element.
__global__ void combine_all(const T* a, const T* b, T* c, int64_t rows, int64_t cols, int64_t ld) {
  const int64_t element = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
  const int64_t at = element / cols * ld + element % cols;
  if (element < rows * cols) c[at] = combine(a[at], b[at]);
}
)";

constexpr const char* launch =
    "  combine_all<<<(rows * cols + 255) / 256, 256, 0, (cudaStream_t)stream>>>(a, b, c, rows, cols, ld);\n";

std::string expression(char symbol, DType dtype) {
  if (dtype != DType::i32) return fmt::format("x {} y", symbol);
  if (symbol == '/') return "y == 0 ? 0 : y == -1 ? (T)(0u - (uint32_t)x) : x / y";
  return fmt::format("(T)((uint32_t)x {} (uint32_t)y)", symbol);
}

}  // namespace

EntryPoint elementwise_entry_point(char symbol) {
  using P = Parameter;
  const std::string extremes = "subnormals, signed zeros, Inf, overflow or a zero divisor are not handled";
  return {.parameters = {P::operand("a", 0), P::operand("b", 1), P::operand("c", 2), P::extent("rows", 0),
                         P::extent("cols", 1), P::leading_dimension("ld", {0, 1, 2}), P::stream()},
          .contract = fmt::format(
              "c = a {} b, element by element. All three are row-major, with a[i][j] at a[i * ld + j].\n"
              "Floats are rounded as IEEE 754 says. Integers wrap round{}.",
              symbol, symbol == '/' ? ", and one divided by zero is 0" : ""),
          .hints = {{"special_pairs", extremes}, {"any_size", extremes}}};
}

Starter elementwise_starter(char symbol, DType dtype, bool cuda) {
  const std::string combine = fmt::format("{} T combine(T x, T y) {{ return {}; }}\n",
                                          cuda ? "__device__" : "static inline", expression(symbol, dtype));
  return cuda ? Starter{combine + kernel, launch} : Starter{combine, host_body};
}

}  // namespace podium
