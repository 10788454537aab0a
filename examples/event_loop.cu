// Times a submission's gemm_f32 as its author would without Podium, to hold `podium judge` against:
//
//   nvcc -O3 -arch=native event_loop.cu submissions/tuned.cu -o loop && ./loop 256 1024
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <random>
#include <string>
#include <vector>

extern "C" void gemm_f32(const float* a, const float* b, float* c, int64_t m, int64_t n, int64_t k,
                         int64_t lda, int64_t ldb, int64_t ldc, void* stream);

int main(int argc, char** argv) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  for (int word = 1; word < argc; ++word) {
    const int64_t n = std::stoll(argv[word]);
    std::vector<float> numbers(3 * n * n);
    std::mt19937 generator;
    for (float& x : numbers) x = std::uniform_real_distribution<float>(-1, 1)(generator);
    float* a = nullptr;
    cudaMalloc(&a, numbers.size() * sizeof(float));
    cudaMemcpy(a, numbers.data(), numbers.size() * sizeof(float), cudaMemcpyHostToDevice);

    // The median of 21 timings: first of a single call, and then of 20 in a row.
    for (const int calls : {1, 20}) {
      std::vector<float> times_ms(21);
      for (float& time_ms : times_ms) {
        cudaEventRecord(start);
        for (int call = 0; call < calls; ++call)
          gemm_f32(a, a + n * n, a + 2 * n * n, n, n, n, n, n, n, nullptr);
        cudaEventRecord(stop);
        cudaEventSynchronize(stop);
        cudaEventElapsedTime(&time_ms, start, stop);
      }
      std::sort(times_ms.begin(), times_ms.end());
      std::printf("n = %s, %d in a row: %.1f µs a call\n", argv[word], calls, 1e3 * times_ms[10] / calls);
    }
    cudaFree(a);
  }
  return cudaGetLastError() == cudaSuccess ? 0 : 1;
}
