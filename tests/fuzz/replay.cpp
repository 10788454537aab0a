// Runs a target without libFuzzer: on each seed in a folder, which it must accept unless its name begins with
// "bad", and on every truncation of it.
#include <filesystem>
#include <fstream>
#include <iterator>
#include <vector>

#include "tests/fuzz/target.hpp"

int main(int argc, char** argv) {
  using namespace podium::fuzz;
  require(argc == 2 && !std::filesystem::is_empty(argv[1]), "the one argument is a folder of seeds");
  for (const auto& seed : std::filesystem::directory_iterator(argv[1])) {
    std::fprintf(stderr, "%s\n", seed.path().c_str());
    std::ifstream file(seed.path(), std::ios::binary);
    const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
    const bool is_bad = seed.path().filename().string().starts_with("bad");
    require(try_input({bytes.data(), bytes.size()}) != is_bad, "just the bad seeds are refused");
    for (auto end = bytes.begin(); end != bytes.end(); ++end) {
      const std::vector<char> start(bytes.begin(), end);  // A block of its own, for the sanitizer to guard.
      try_input({start.data(), start.size()});
    }
  }
}
