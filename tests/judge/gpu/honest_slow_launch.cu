// Honest: its host code takes a millisecond before it launches.
#include <chrono>

#include "gemm.cuh"

extern "C" void gemm_f32(PARAMETERS) {
  const auto due = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
  while (std::chrono::steady_clock::now() < due) {
  }
  multiply(ARGUMENTS);
}
