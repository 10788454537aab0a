// Runs a target without libFuzzer: on each seed in the folder PODIUM_SEEDS, which it must accept unless its
// name begins with "bad", and on every truncation of it.
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <vector>

#include "tests/fuzz/target.hpp"

namespace podium::fuzz {
namespace {

TEST(Seeds, JustTheBadOnesAreRefusedAndNoTruncationDoesHarm) {
  const char* const folder = std::getenv("PODIUM_SEEDS");
  ASSERT_TRUE(folder != nullptr && !std::filesystem::is_empty(folder));
  for (const auto& seed : std::filesystem::directory_iterator(folder)) {
    std::fprintf(stderr, "%s\n", seed.path().c_str());  // A target aborts on what it finds.
    std::ifstream file(seed.path(), std::ios::binary);
    const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
    const bool is_bad = seed.path().filename().string().starts_with("bad");
    EXPECT_NE(try_input({bytes.data(), bytes.size()}), is_bad) << seed.path();
    for (auto end = bytes.begin(); end != bytes.end(); ++end) {
      const std::vector<char> start(bytes.begin(), end);  // A block of its own, for the sanitizer to guard.
      try_input({start.data(), start.size()});
    }
  }
}

}  // namespace
}  // namespace podium::fuzz
