// The interface that the course has always had.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// c += a b. All are n by n, and column-major.
void square_dgemm(int n, double* a, double* b, double* c);

#ifdef __cplusplus
}
#endif
