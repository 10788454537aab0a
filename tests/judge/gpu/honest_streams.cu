// Honest: forks a second stream for half of the rows, and joins it.
#include "gemm.cuh"

extern "C" void gemm_f32(PARAMETERS) {
  static const cudaStream_t side = new_stream();
  static cudaEvent_t event = nullptr;
  if (event == nullptr) cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  const auto main = static_cast<cudaStream_t>(stream);
  const int64_t half = m / 2;
  cudaEventRecord(event, main);
  cudaStreamWaitEvent(side, event);
  multiply(a, b, c, half, n, k, lda, ldb, ldc, side);
  multiply(a + half * lda, b, c + half * ldc, m - half, n, k, lda, ldb, ldc, main);
  cudaEventRecord(event, side);
  cudaStreamWaitEvent(main, event);
}
