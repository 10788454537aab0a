// The two kernels that the library needs around Podium's own. Each enqueues its work and does not wait.
#pragma once

#include "harness/core/variant.hpp"

namespace podium::api {

template <class T>
void transpose_on_card(MatrixView<const T> from, MatrixView<T> to, bool conjugate, StreamHandle stream);

/// Sets *found to 1 if an element is NaN or Inf, and else leaves it.
template <class T>
void find_not_finite(MatrixView<const T> matrix, std::int32_t* found, StreamHandle stream);

}  // namespace podium::api
