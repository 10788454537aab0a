// The problem `blocksquare`, after problem B of the 2015 Spanish Parallel Programming Contest. Its shape is
// {n, m, overlap, sweeps}.
#include "harness/core/problem.hpp"

#include "harness/base/error.hpp"
#include "harness/core/registry.hpp"
#include "reference/blocksquare/cases.hpp"
#include "reference/blocksquare/verifier.hpp"

namespace podium {
namespace {

constexpr const char* contract =
    "a is n x n, row-major and tight, in host memory. Blocks of m x m lie on its diagonal at 0, m - "
    "overlap,\n"
    "2(m - overlap), ..., whole blocks only. In that order each block B becomes B*B/10, and all that is "
    "done\n"
    "`sweeps` times. The rest of a must not change. Allocation and transfers are on the clock.";

constexpr const char* host_body = R"(  T* old = (T*)malloc(m * m * sizeof(T));
  for (int64_t sweep = 0; sweep < sweeps; ++sweep) {
    for (int64_t top = 0; top + m <= n; top += m - overlap) {
      T* block = a + top * n + top;
      for (int64_t i = 0; i < m; ++i) {
        for (int64_t j = 0; j < m; ++j) old[i * m + j] = block[i * n + j];
      }
#pragma omp parallel for if (m > 64)
      for (int64_t i = 0; i < m; ++i) {
        for (int64_t j = 0; j < m; ++j) {
          T sum = 0;
          for (int64_t p = 0; p < m; ++p) sum += old[i * m + p] * old[p * m + j];
          block[i * n + j] = sum / 10;
        }
      }
    }
  }
  free(old);
)";

constexpr const char* cuda_helpers = R"(// One thread for each element of the square.
__global__ void square(const T* old, T* result, int64_t m) {
  const int64_t index = blockIdx.x * (int64_t)blockDim.x + threadIdx.x;
  if (index >= m * m) return;
  const int64_t i = index / m, j = index % m;
  T sum = 0;
  for (int64_t p = 0; p < m; ++p) sum += old[i * m + p] * old[p * m + j];
  result[index] = sum / 10;
}
)";

constexpr const char* cuda_body = R"(  const size_t row_bytes = m * sizeof(T);
  T* old;
  cudaMalloc(&old, 2 * m * row_bytes);
  T* result = old + m * m;
  for (int64_t sweep = 0; sweep < sweeps; ++sweep) {
    for (int64_t top = 0; top + m <= n; top += m - overlap) {
      T* block = a + top * n + top;
      cudaMemcpy2D(old, row_bytes, block, n * sizeof(T), row_bytes, m, cudaMemcpyHostToDevice);
      square<<<(unsigned)((m * m + 255) / 256), 256>>>(old, result, m);
      cudaMemcpy2D(block, n * sizeof(T), result, row_bytes, row_bytes, m, cudaMemcpyDeviceToHost);
    }
  }
  cudaFree(old);
)";

EntryPoint entry_point() {
  return {.parameters = {Parameter::operand("a", 0), Parameter::extent("n", 0), Parameter::extent("m", 1),
                         Parameter::extent("overlap", 2), Parameter::extent("sweeps", 3)},
          .contract = contract};
}

class BlockSquareProblem final : public Problem {
 public:
  BlockSquareProblem()
      : Problem(
            {.name = "blocksquare",
             .summary = "overlapping diagonal blocks squared in turn, host to host",
             .size_syntax = "NxMxLxS: blocks of M that overlap by L, in S sweeps; or N for Nx(N/8)x(N/64)x4",
             .types = {DType::f64},
             .error_unit = "u·max|block|",
             .allows_zero_in_size = true,
             .timed_pattern = std::string(blocksquare_pattern),
             .host_to_host = true,
             .entry_point = entry_point()}) {}

  [[nodiscard]] std::optional<Shape> shape_from(const std::vector<Index>& numbers) const override {
    if (numbers.size() != 1 && numbers.size() != 4) return std::nullopt;
    const Index n = numbers[0];
    Shape shape = numbers.size() == 4 ? numbers : Shape{n, std::max<Index>(n / 8, 1), n / 64, 4};
    if (n == 0 || shape[1] == 0 || shape[3] == 0) throw UsageError("only the overlap L may be 0");
    if (shape[1] > n) throw UsageError("a block, M, must not be larger than the matrix, N");
    if (shape[2] >= shape[1]) throw UsageError("the overlap L must be less than a block, M");
    return shape;
  }

  [[nodiscard]] std::vector<Operand> operands(const Task& task) const override {
    return {{"A", DType::f64, task.shape.at(0), task.shape.at(0), Role::in_out}};
  }

  [[nodiscard]] Work work(const Task& task) const override {
    const Blocks blocks = blocks_of(task.shape);
    const auto m = static_cast<double>(blocks.m);
    const auto overlap = static_cast<double>(blocks.overlap);
    const auto count = static_cast<double>(blocks.count());
    const double stored = static_cast<double>(blocks.extent()) * static_cast<double>(blocks.band_ld());
    return {.flops = 2 * m * m * m * count * static_cast<double>(task.shape.at(3)),
            .bytes = 2 * (count * m * m - (count - 1) * overlap * overlap) * sizeof(double),
            .reference_bytes = 2 * (stored + m * m) * sizeof(double)};
  }

  [[nodiscard]] std::vector<Task> check_cases(DType /*dtype*/) const override { return blocksquare_cases(); }

  void shape_inputs(const Task& task, std::uint64_t /*seed*/, const Operands& inputs) const override {
    scale_blocksquare_input(blocksquare_of(task, inputs));
  }

  [[nodiscard]] std::unique_ptr<Verifier> verifier(const Task& task, const Operands& inputs,
                                                   Checker& /*checker*/) const override {
    return make_blocksquare_verifier(blocksquare_of(task, inputs));
  }

  [[nodiscard]] std::optional<Starter> starter(DType /*dtype*/, bool cuda) const override {
    if (cuda) return Starter{cuda_helpers, cuda_body};
    return Starter{"", host_body};
  }
};

const RegisterProblem registration(std::make_shared<BlockSquareProblem>());

}  // namespace
}  // namespace podium
