// A made-up example entry: examplelate's, under other names.
#include "dgemm.h"

void square_dgemm(int n, double* a, double* b, double* c) {
  for (int from = 0; from < n; from += 32) {
    int to = from + 32 < n ? from + 32 : n;
    for (int col = 0; col < n; ++col) {
      for (int k = from; k < to; ++k) {
        double y = b[k + col * n];
        for (int row = 0; row < n; ++row) c[row + col * n] += a[row + k * n] * y;
      }
    }
  }
}
