/* CPP_CONTEST=example CPP_PROBLEM=B CPP_LANG=CUDA CPP_PROCESSES_PER_NODE=example 1 */
// A made-up example entry: the whole matrix goes to the card once, and comes back once.
#include "tiles.cuh"

extern "C" void blocksquare_f64(double* a, int64_t n, int64_t m, int64_t overlap, int64_t sweeps) {
  constexpr size_t bytes = sizeof(double);
  double* matrix = nullptr;
  cudaMalloc(&matrix, (n * n + m * m) * bytes);
  double* const old = matrix + n * n;
  cudaMemcpy(matrix, a, n * n * bytes, cudaMemcpyHostToDevice);
  for (int64_t sweep = 0; sweep < sweeps; ++sweep) {
    for (int64_t top = 0; top + m <= n; top += m - overlap) {
      double* const block = matrix + top * n + top;
      cudaMemcpy2D(old, m * bytes, block, n * bytes, m * bytes, m, cudaMemcpyDeviceToDevice);
      multiply<double>(old, old, block, m, m, m, m, m, n, 0.1, nullptr);
    }
  }
  cudaMemcpy(a, matrix, n * n * bytes, cudaMemcpyDeviceToHost);
  cudaFree(matrix);
}
