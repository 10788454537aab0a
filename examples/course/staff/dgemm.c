// The solution that speed-ups are over. It is in no kit.
#include "dgemm.h"

void square_dgemm(int n, double* a, double* b, double* c) {
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      double sum = 0;
      for (int p = 0; p < n; ++p) sum += a[i + p * n] * b[p + j * n];
      c[i + j * n] += sum;
    }
  }
}
