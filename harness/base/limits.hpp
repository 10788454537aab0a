// What a submission may use. The time for one call is TestbedOptions::time_limit_s.
#pragma once

#include <cstdint>

namespace podium {

struct Limits {
  std::uint64_t source_bytes = std::uint64_t{1} << 20U;
  double compile_s = 120;
  std::uint64_t output_bytes = std::uint64_t{1} << 20U;  ///< Of the compiler, and of each worker.
  /// For the compiler; and for a worker beyond its operands, on the host and again on the card.
  std::uint64_t memory_bytes = std::uint64_t{4} << 30U;
};

}  // namespace podium
