// What a fuzz target provides. libFuzzer drives it under scripts/fuzz, and replay.cpp in the tests.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace podium::fuzz {

/// Gives the bytes to a reader, and says whether it accepted them. Any exception that escapes is a finding.
bool try_input(std::string_view bytes);

inline void require(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "This does not hold: %s\n", property);
  std::abort();
}

}  // namespace podium::fuzz
