// Copies of factors that the tensor copy engine cannot read as they are.
#pragma once

#include "reference/gemm/arguments.hpp"

namespace podium {

/// `to` has aligned rows, and may run the other way than `from`. If its data is null there is nothing to do.
template <class T>
struct Repacking {
  Factor<T> from;
  Factor<T> to;
};

/// Both in one launch.
template <class T>
void repack(const Repacking<T>& a, const Repacking<T>& b, StreamHandle stream);

}  // namespace podium
