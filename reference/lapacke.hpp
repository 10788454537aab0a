// LAPACKE with C++'s complex types.
#pragma once

#include <complex>

// NOLINTBEGIN(readability-identifier-naming): lapacke.h looks for these names.
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
// NOLINTEND(readability-identifier-naming)
#include <lapacke.h>
