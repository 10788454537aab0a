// A made-up example entry in two sources.
#include "dgemm.h"

void add_multiple(int n, double factor, const double* from, double* to);

void square_dgemm(int n, double* a, double* b, double* c) {
  for (int j = 0; j < n; ++j) {
    for (int p = 0; p < n; ++p) add_multiple(n, b[p + j * n], a + p * n, c + j * n);
  }
}
