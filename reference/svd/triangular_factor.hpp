// The small square matrix that has the singular values of a long, thin one.
#pragma once

#include "harness/core/matrix_file.hpp"

namespace podium {

/// The R of the QR factorisation of A, or of its transpose if it is wide; by LAPACK, in 64 bits.
FileMatrix triangular_factor(FileMatrix a);

}  // namespace podium
