// Asks for more threads than a block can have.
#include "gemm.cuh"

extern "C" void gemm_f32(PARAMETERS) { multiply(ARGUMENTS, 2048); }
