// The interface that the course has always had.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// C += A B. All are n by n, and column-major.
void square_dgemm(int n, double* A, double* B, double* C);

#ifdef __cplusplus
}
#endif
