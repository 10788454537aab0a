// libpodium: GEMM, LU, linear systems and the SVD on an NVIDIA GPU, or on OpenBLAS if there is none.
//
// Any matrix may lie in host, device or managed memory. Complex numbers are interleaved. A leading dimension
// counts elements: from one row to the next in row-major order, from one column to the next in column-major.
// `stream` is a cudaStream_t of the current device, or null. A call waits for earlier work on that stream and
// returns when its results are there; only podium_gemm may return sooner.
//
// No function prints, exits or throws, and any thread may call any function.
#ifndef PODIUM_H
#define PODIUM_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C.
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// All enumerations are ints, so that other languages can declare them.
typedef int podium_status;
enum {
  PODIUM_OK = 0,
  PODIUM_INVALID_ARGUMENT = 1,
  PODIUM_SINGULAR = 2,        // A pivot is exactly zero.
  PODIUM_NOT_FINITE = 3,      // An input holds NaN or Inf, or the result overflows.
  PODIUM_NO_CONVERGENCE = 4,  // The SVD's iteration gave up.
  PODIUM_NO_GPU = 5,          // The GPU is needed, and something is missing.
  PODIUM_UNSUPPORTED = 6,     // The kernels decline this size on this card.
  PODIUM_OUT_OF_MEMORY = 7,
  PODIUM_FAILED = 8  // CUDA or the system reported an error.
};

typedef int podium_type;
enum {
  PODIUM_F32 = 0,
  PODIUM_F64 = 1,
  PODIUM_CF32 = 2,
  PODIUM_CF64 = 3,
  // For podium_gemm alone. Their products are summed in f32.
  PODIUM_TF32 = 4,  // Floats; the 13 lowest bits of those in A and B may be ignored.
  PODIUM_F16 = 5,
  PODIUM_BF16 = 6
};

// These two have the values of CBLAS.
typedef int podium_order;
enum { PODIUM_ROW_MAJOR = 101, PODIUM_COL_MAJOR = 102 };

typedef int podium_op;
enum { PODIUM_NO_TRANS = 111, PODIUM_TRANS = 112, PODIUM_CONJ_TRANS = 113 };

typedef int podium_backend;
enum { PODIUM_BACKEND_OPENBLAS = 0, PODIUM_BACKEND_GPU = 1 };

// C = alpha·op(A)·op(B) + beta·C, where C is m x n and op(A) is m x k.
// alpha and beta point to host memory: one element, or a float for tf32, f16 and bf16. Null means 1 and 0.
// With beta = 0, C is not read. Given a stream, and three matrices on the device, it only enqueues the work.
podium_status podium_gemm(podium_type type, podium_order order, podium_op op_a, podium_op op_b, int64_t m,
                          int64_t n, int64_t k, const void* alpha, const void* a, int64_t lda, const void* b,
                          int64_t ldb, const void* beta, void* c, int64_t ldc, void* stream);

// Solves A·X = B by elimination with partial pivoting. A is n x n and stays as it is. X replaces B, which is
// n x nrhs, only if the call succeeds.
podium_status podium_solve(podium_type type, podium_order order, int64_t n, int64_t nrhs, const void* a,
                           int64_t lda, void* b, int64_t ldb, void* stream);

// P·A = L·U. U replaces A from the diagonal up and L below it; L's ones are not stored. Step i exchanged rows
// i and pivots[i], counted from 0. With PODIUM_SINGULAR the factors are still complete.
podium_status podium_lu(podium_type type, podium_order order, int64_t n, void* a, int64_t lda,
                        int32_t* pivots, void* stream);

// A = U·diag(s)·V^H. A is m x n and stays as it is; U is m x m and V^H is n x n. s receives min(m, n) real
// numbers, the largest first. If A is empty, nothing is written.
podium_status podium_svd(podium_type type, podium_order order, int64_t m, int64_t n, const void* a,
                         int64_t lda, void* s, void* u, int64_t ldu, void* vh, int64_t ldvh, void* stream);

// How this thread's last computation or check ended. The message is empty after a success, and valid until
// the thread's next such call.
podium_status podium_last_status(void);
const char* podium_last_error(void);

// Compares the driver, the CUDA runtime and the current card with what this build needs. Returns PODIUM_OK,
// or PODIUM_NO_GPU, and then podium_last_error says what is missing.
podium_status podium_check_requirements(void);

// Where this thread's calls run.
podium_backend podium_get_backend(void);

// The same as a line for a log, with the card and the versions. Valid until the thread calls it again.
const char* podium_describe_backend(void);

// "MAJOR.MINOR.PATCH".
const char* podium_version(void);

// Whether kernels may build a type's products from a narrower type's, where that is faster and passes the
// same accuracy gates. It holds for the whole process, and starts as 1. Returns the previous setting.
int podium_allow_emulation(int allowed);

// Calls keep their scratch memory for the next one, up to an eighth of the card's. This waits for the current
// card, and gives that memory back.
podium_status podium_release_memory(void);

// For callers of CULA-style wrappers: host pointers to tight, column-major, interleaved complex floats; S is
// real. Inputs stay as they are. On failure the outputs are NaN, and podium_last_error says why.
void selfgemm(int M, int N, int K, float* A, float* B, float* C);
void selfSVD(int M, int N, float* A, float* S, float* U, float* VT);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*, readability-identifier-naming)

#endif
