// What a test does when Podium cannot use a card: it skips if there is none, and fails if there is one.
#pragma once

#include <glob.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <string_view>

namespace podium {

#if defined(WITH_CUDA) || defined(__CUDACC__)
inline constexpr bool is_cuda_build = true;
#else
inline constexpr bool is_cuda_build = false;
#endif

/// Asks the system and not Podium, whose way to the card is under test.
inline bool card_is_expected() {
  const char* const demand = std::getenv("PODIUM_TEST_GPU");
  if (demand != nullptr && *demand != '\0') return true;
  const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES");
  if (visible != nullptr && (*visible == '\0' || std::string_view(visible) == "-1")) return false;
  glob_t devices{};
  const bool found = glob("/dev/nvidia[0-9]*", 0, nullptr, &devices) == 0;
  globfree(&devices);
  return found && is_cuda_build;
}

}  // namespace podium

#define PODIUM_SKIP_WITHOUT_CARD(why)                                                                  \
  do {                                                                                                 \
    ASSERT_FALSE(::podium::card_is_expected()) << "A card is expected, and cannot be used: " << (why); \
    GTEST_SKIP() << (why);                                                                             \
  } while (false)
