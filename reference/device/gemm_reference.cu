// The GEMM reference on the GPU, for sizes at which OpenBLAS would keep the card waiting: widen a stretch of
// k, and let cuBLAS sum the products and their absolute values in 64 bits. The parent confirms random rows
// with OpenBLAS.
#include "harness/core/registry.hpp"
#include "harness/device/cublas.hpp"
#include "harness/device/launch.cuh"
#include "harness/device/resources.hpp"
#include "reference/gemm/product.hpp"

namespace podium {
namespace {

/// Writes `depth` steps of every line, k-contiguous and tight.
template <class T>
__global__ void widen_kernel(Factor<T> factor, Index first, Index depth, Wide<T>* values, double* sizes) {
  for (Index i = grid_thread(); i < factor.lines * depth; i += grid_threads()) {
    const auto x = convert<Complex64>(factor(i / depth, first + i % depth));
    values[i] = convert<Wide<T>>(x);
    sizes[i] = hypot(x.re, x.im);
  }
}

template <class T>
class DevicePanel {
 public:
  DevicePanel(const Factor<T>& on_host, Index depth)
      : factor_(on_host),
        values_(on_host.lines * depth * sizeof(Wide<T>)),
        sizes_(on_host.lines * depth * sizeof(double)) {
    const MatrixView<const T> stored = on_host.stored();
    const std::size_t bytes = ((stored.rows - 1) * stored.ld + stored.cols) * sizeof(T);
    check(cudaMemcpy(copy_.reserve(bytes), on_host.data, bytes, cudaMemcpyHostToDevice));
    factor_.data = copy_.data<T>();
  }

  void load(Index first, Index depth) const {
    constexpr int threads = 256;
    launch(widen_kernel<T>, {blocks_to_stride(factor_.lines * depth, threads), threads}, factor_, first,
           depth, values(), sizes());
  }

  [[nodiscard]] Wide<T>* values() const { return values_.data<Wide<T>>(); }
  [[nodiscard]] double* sizes() const { return sizes_.data<double>(); }

 private:
  Factor<T> factor_;
  DeviceBuffer copy_;
  DeviceBuffer values_;
  DeviceBuffer sizes_;
};

/// Row-major C += A·B^T, in cuBLAS's column-major terms.
template <class W>
void accumulate(const W* a, const W* b, W* c, Index m, Index n, Index depth) {
  const W one = convert<W>(1.0);
  const cudaDataType type = cuda_type(dtype_of<W>());
  check(cublasGemmEx_64(cublas_handle(), CUBLAS_OP_T, CUBLAS_OP_N, n, m, depth, &one, b, type, depth, a, type,
                        depth, &one, c, type, n, CUBLAS_COMPUTE_64F, CUBLAS_GEMM_DEFAULT));
}

template <class T>
void compute(const Gemm<T>& gemm, std::byte* result) {
  const Index m = gemm.m();
  const Index n = gemm.n();
  // Summed in one piece, the reference would repeat an f64 variant's own rounding errors, and so hide them.
  const Index step = std::min({reference_panel_depth(m + n), round_up(ceil_div(gemm.k(), 16), 64), gemm.k()});
  const std::size_t bytes = ReferenceProduct<T>::bytes(m * n);
  const DevicePanel<T> a(gemm.a, step);
  const DevicePanel<T> b(gemm.b, step);
  const DeviceBuffer product(bytes);
  auto* const sums = product.data<Wide<T>>();
  check(cudaMemset(sums, 0, bytes));
  for (Index first = 0; first < gemm.k(); first += step) {
    const Index depth = std::min(step, gemm.k() - first);
    a.load(first, depth);
    b.load(first, depth);
    accumulate(a.values(), b.values(), sums, m, n, depth);
    accumulate(a.sizes(), b.sizes(), reinterpret_cast<double*>(sums + m * n), m, n, depth);
  }
  check(cudaMemcpy(result, sums, bytes, cudaMemcpyDeviceToHost));
}

const Register<DeviceReference> registration({
    .problem = "gemm",
    .compute =
        [](const Task& task, const Operands& inputs, std::byte* result) {
          with_type(FloatTypes{}, task.dtype, [&]<class T>() { compute(gemm_of<T>(task, inputs), result); });
        },
});

}  // namespace
}  // namespace podium
