#include "tests/reference/spoiled_openblas.hpp"

#include <cblas.h>

#include <atomic>
#include <thread>

#include "reference/openblas.hpp"

namespace {

double factor = 1;
bool slow = false;
std::atomic<int> threads_in_dgemm = 0;

}  // namespace

// The linker's --wrap gives these their names.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

decltype(cblas_dgemm) __real_cblas_dgemm;
int __real_LAPACKE_dgetrs_work(int, char, int, int, const double*, int, const int*, double*, int);

void __wrap_cblas_dgemm(CBLAS_ORDER order, CBLAS_TRANSPOSE op_a, CBLAS_TRANSPOSE op_b, int m, int n, int k,
                        double alpha, const double* a, int lda, const double* b, int ldb, double beta,
                        double* c, int ldc) {
  threads_in_dgemm = openblas_get_num_threads();
  if (slow) std::this_thread::sleep_for(std::chrono::milliseconds(200));
  __real_cblas_dgemm(order, op_a, op_b, m, n, k, alpha * factor, a, lda, b, ldb, beta, c, ldc);
}

int __wrap_LAPACKE_dgetrs_work(int order, char op, int n, int sides, const double* a, int lda,
                               const int* pivots, double* b, int ldb) {
  for (int i = 0; i < n; ++i) b[i] *= factor;
  return __real_LAPACKE_dgetrs_work(order, op, n, sides, a, lda, pivots, b, ldb);
}
}
// NOLINTEND(readability-identifier-naming)

namespace podium {

SpoiledOpenblas::SpoiledOpenblas() { factor = 1.000001; }
SpoiledOpenblas::~SpoiledOpenblas() { factor = 1; }

int threads_of_last_dgemm() { return threads_in_dgemm; }

void pose_as_slow_host() {
  slow = true;
  host_f64_flops();
  slow = false;
}

}  // namespace podium
