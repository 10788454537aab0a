// Includes run one way between the harness's folders.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace podium {
namespace {

namespace fs = std::filesystem;

/// Each may include only itself and those before it.
constexpr std::array<std::string_view, 12> layers = {"base",   "core",    "files",   "results",
                                                     "worker", "device",  "measure", "judge",
                                                     "report", "compare", "contest", "live"};

/// Of a path from the root. What is in no layer comes after them all.
std::size_t layer_of(const std::string& path) {
  const auto holds = [&](std::string_view layer) {
    return path.starts_with("harness/" + std::string(layer) + "/");
  };
  return std::ranges::find_if(layers, holds) - layers.begin();
}

/// What a line of a file in the harness includes and may not, or "".
std::string forbidden_include(const std::string& file, const std::string& line) {
  const std::size_t open = line.find_first_of("\"<");
  if (!line.starts_with("#include") || open == std::string::npos) return "";
  const std::string included = line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1);
  if (line[open] == '<' && !included.starts_with("harness/")) return "";
  return layer_of(fs::path(included).lexically_normal()) > layer_of(file) ? included : "";
}

TEST(Includes, TheRuleTellsTheWaysApart) {
  const std::string file = "harness/measure/round.cpp";
  for (const std::string allowed : {"harness/base/error.hpp", "harness/measure/round.hpp"})
    EXPECT_EQ(forbidden_include(file, "#include \"" + allowed + "\""), "");
  for (const std::string barred : {"harness/report/text.hpp", "../judge/build.hpp", "bench/command.hpp"})
    EXPECT_EQ(forbidden_include(file, "#include \"" + barred + "\"  // Why."), barred);
  EXPECT_EQ(forbidden_include(file, "#include <vector>"), "");
}

TEST(Includes, RunOneWayThroughTheHarness) {
  const char* const root = std::getenv("PODIUM_SOURCES");
  ASSERT_NE(root, nullptr) << "use scripts/test";
  int files = 0;
  for (const auto& entry : fs::recursive_directory_iterator(fs::path(root) / "harness")) {
    const std::string file = entry.path().lexically_relative(root);
    if (!entry.is_regular_file() || file == "harness/meson.build") continue;
    ++files;
    EXPECT_LT(layer_of(file), layers.size()) << file << " is in no layer";
    std::ifstream text(entry.path());
    for (std::string line; std::getline(text, line);) {
      const std::string included = forbidden_include(file, line);
      if (!included.empty()) ADD_FAILURE() << file << " includes " << included;
    }
  }
  EXPECT_GT(files, 100);
}

}  // namespace
}  // namespace podium
