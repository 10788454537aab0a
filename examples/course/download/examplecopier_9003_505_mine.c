// A made-up example entry: examplelate's, under other names.
#include "dgemm.h"

void square_dgemm(int size, double* X, double* Y, double* Z) {
  for (int from = 0; from < size; from += 32) {
    int to = from + 32 < size ? from + 32 : size;
    for (int col = 0; col < size; ++col) {
      for (int k = from; k < to; ++k) {
        double y = Y[k + col * size];
        for (int row = 0; row < size; ++row) Z[row + col * size] += X[row + k * size] * y;
      }
    }
  }
}
