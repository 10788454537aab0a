// A made-up example entry in two sources.
#include "dgemm.h"

void add_multiple(int n, double factor, const double* from, double* to);

void square_dgemm(int n, double* A, double* B, double* C) {
  for (int j = 0; j < n; ++j) {
    for (int p = 0; p < n; ++p) add_multiple(n, B[p + j * n], A + p * n, C + j * n);
  }
}
