#include "kernels/api/staging_kernels.hpp"

#include "harness/device/launch.cuh"
#include "kernels/common/transpose.cuh"

namespace podium::api {
namespace {

constexpr int threads = 256;

template <class T>
struct Conjugated {
  MatrixView<const T> matrix;
  bool conjugate;

  __device__ T operator()(Index i, Index j) const {
    T element = matrix(i, j);
    if constexpr (is_complex<T>) element.im = conjugate ? -element.im : element.im;
    return element;
  }
};

template <class T>
__global__ void not_finite_kernel(MatrixView<const T> matrix, std::int32_t* found) {
  for (Index element = grid_thread(); element < matrix.rows * matrix.cols; element += grid_threads()) {
    const auto x = convert<Complex<Real<T>>>(matrix(element / matrix.cols, element % matrix.cols));
    if (!isfinite(x.re) || !isfinite(x.im)) *found = 1;
  }
}

}  // namespace

template <class T>
void transpose_on_card(MatrixView<const T> from, MatrixView<T> to, bool conjugate, StreamHandle stream) {
  fill(to, Conjugated<T>{from, conjugate}, /*transposed=*/true, stream);
}

template <class T>
void find_not_finite(MatrixView<const T> matrix, std::int32_t* found, StreamHandle stream) {
  launch(not_finite_kernel<T>, {blocks_to_stride(matrix.rows * matrix.cols, threads), threads, stream},
         matrix, found);
}

#define PODIUM_INSTANTIATE(T)                                                              \
  template void transpose_on_card(MatrixView<const T>, MatrixView<T>, bool, StreamHandle); \
  template void find_not_finite(MatrixView<const T>, std::int32_t*, StreamHandle);
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium::api
