// A made-up example entry: examplelate's, under other names.
#include "dgemm.h"

void square_dgemm(int size, double* lhs, double* rhs, double* out) {
  for (int from = 0; from < size; from += 32) {
    int to = from + 32 < size ? from + 32 : size;
    for (int col = 0; col < size; ++col) {
      for (int k = from; k < to; ++k) {
        double y = rhs[k + col * size];
        for (int row = 0; row < size; ++row) out[row + col * size] += lhs[row + k * size] * y;
      }
    }
  }
}
