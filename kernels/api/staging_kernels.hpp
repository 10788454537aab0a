// The kernels that the library needs around Podium's own. Each enqueues its work and does not wait.
#pragma once

#include <array>

#include "kernels/common/batch.hpp"

namespace podium::api {

template <class T>
void copy_on_card(const Members<T>& from, const Members<T>& to, Turn turn, StreamHandle stream);

/// Sets the status of each member that holds NaN or Inf to 1.
template <class T>
void flag_not_finite(const Members<T>& members, std::int32_t* statuses, StreamHandle stream);

/// All that goes before or after a solver, as one launch. Complex matrices count as real ones of twice the
/// width.
template <class R>
struct Sweep {
  struct Pass {
    MatrixView<const R> from;
    MatrixView<R> to;                    ///< Gets a copy, unless it is null.
    std::int32_t* not_finite = nullptr;  ///< Unless null, it is set to 1 if an element is NaN or Inf.
  };

  std::array<Pass, 2> passes;
  /// Nothing is done if one of these is not zero.
  const std::int32_t* vetoes = nullptr;
  int veto_count = 0;
  /// A status to pass on, if there is one.
  const std::int32_t* status = nullptr;
  std::int32_t* status_copy = nullptr;
  bool follows_kernel = false;
};

template <class R>
void sweep_on_card(Sweep<R> sweep, StreamHandle stream);

}  // namespace podium::api
