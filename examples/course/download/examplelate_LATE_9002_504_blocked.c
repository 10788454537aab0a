// A made-up example entry that came late: it works on 64 columns of A at a time.
#include "dgemm.h"

void square_dgemm(int n, double* a, double* b, double* c) {
  for (int first = 0; first < n; first += 64) {
    const int last = first + 64 < n ? first + 64 : n;
    for (int j = 0; j < n; ++j) {
      for (int p = first; p < last; ++p) {
        const double factor = b[p + j * n];
        for (int i = 0; i < n; ++i) c[i + j * n] += a[i + p * n] * factor;
      }
    }
  }
}
