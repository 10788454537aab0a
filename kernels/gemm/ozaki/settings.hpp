#pragma once

#include <optional>

namespace podium {

struct OzakiSettings {
  /// By default 2.5 times the operands. What the card has free lowers it.
  std::optional<double> workspace_limit_bytes;
  /// Takes an extra modulus for every input, and so errs far less than a native product.
  bool most_accurate = false;

  // For tests: these make the result wrong.
  bool guarded = true;
  int missing_moduli = 0;
};

}  // namespace podium
