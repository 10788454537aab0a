// Gaussian elimination as a student types it, a kernel for each step of each column, to hold `column_wise`
// against:
//
//   podium run solve --size 1024,4096 --variants column_wise --with textbook_solve.cu
#include <cstdint>

constexpr int threads = 256;

__global__ void find_pivot(const double* a, int n, int lda, int k, int* pivot) {
  __shared__ int rows[threads];
  const auto better = [&](int i, int j) { return fabs(a[j * lda + k]) > fabs(a[i * lda + k]) ? j : i; };
  int row = k;
  for (int i = k + threadIdx.x; i < n; i += threads) row = better(row, i);
  rows[threadIdx.x] = row;
  for (unsigned half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) rows[threadIdx.x] = better(rows[threadIdx.x], rows[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) *pivot = rows[0];
}

/// Column n is b.
__device__ double& at(double* a, double* b, int n, int lda, int i, int j) {
  return j < n ? a[i * lda + j] : b[i];
}

__global__ void exchange(double* a, double* b, int n, int lda, int k, const int* pivot) {
  const int j = k + blockIdx.x * threads + threadIdx.x;
  if (j > n) return;
  const double upper = at(a, b, n, lda, k, j);
  at(a, b, n, lda, k, j) = at(a, b, n, lda, *pivot, j);
  at(a, b, n, lda, *pivot, j) = upper;
}

__global__ void normalise(double* a, int n, int lda, int k) {
  const int i = k + 1 + blockIdx.x * threads + threadIdx.x;
  if (i < n) a[i * lda + k] /= a[k * lda + k];
}

__global__ void update(double* a, double* b, int n, int lda, int k) {
  const int i = k + 1 + blockIdx.y * blockDim.y + threadIdx.y;
  const int j = k + 1 + blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && j <= n) at(a, b, n, lda, i, j) -= a[i * lda + k] * at(a, b, n, lda, k, j);
}

__global__ void substitute(const double* a, double* b, int lda, int k) {
  const int i = blockIdx.x * threads + threadIdx.x;
  if (i < k) b[i] -= a[i * lda + k] * (b[k] / a[k * lda + k]);
}

__global__ void divide(const double* a, double* b, int n, int lda) {
  const int i = blockIdx.x * threads + threadIdx.x;
  if (i < n) b[i] /= a[i * lda + i];
}

extern "C" void solve_f64(double* a, double* b, int64_t n, int64_t lda, void* /*stream*/) {
  static int* pivot = nullptr;
  if (pivot == nullptr) cudaMalloc(&pivot, sizeof *pivot);
  const auto blocks = [](int64_t items, int size) { return static_cast<unsigned>(items / size + 1); };
  for (int k = 0; k < n; ++k) {
    find_pivot<<<1, threads>>>(a, n, lda, k, pivot);
    exchange<<<blocks(n - k, threads), threads>>>(a, b, n, lda, k, pivot);
    normalise<<<blocks(n - k, threads), threads>>>(a, n, lda, k);
    update<<<dim3(blocks(n - k, 32), blocks(n - k, 8)), dim3(32, 8)>>>(a, b, n, lda, k);
  }
  for (int k = n - 1; k > 0; --k) substitute<<<blocks(k, threads), threads>>>(a, b, lda, k);
  divide<<<blocks(n, threads), threads>>>(a, b, n, lda);
}
