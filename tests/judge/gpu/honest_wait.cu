// Honest: waits for the card, which cannot begin until the gate gives up.
#include "gemm.cuh"

extern "C" void gemm_f32(PARAMETERS) {
  multiply(ARGUMENTS);
  cudaDeviceSynchronize();
}
