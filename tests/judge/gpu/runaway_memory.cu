// Leaks 64 MiB of the card's memory in every call.
#include "gemm.cuh"

extern "C" void gemm_f32(PARAMETERS) {
  void* lost = nullptr;
  cudaMalloc(&lost, 64 << 20);
  multiply(ARGUMENTS);
}
