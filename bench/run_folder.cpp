#include "bench/run_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <ctime>

#include "harness/base/error.hpp"

namespace podium {

std::filesystem::path make_run_folder(const std::string& named) {
  const std::filesystem::path parent = named.empty() ? "podium-results" : named;
  std::error_code error;
  std::filesystem::create_directories(parent, error);
  if (!error && access(parent.c_str(), W_OK | X_OK) != 0) error.assign(errno, std::generic_category());

  std::filesystem::path folder = parent;
  const std::string stamp = utc_now("%Y%m%d-%H%M%S");
  for (int attempt = 1; named.empty() && !error; ++attempt) {
    folder = parent / (attempt == 1 ? stamp : fmt::format("{}-{}", stamp, attempt));
    if (std::filesystem::create_directory(folder, error)) break;
  }
  if (error)
    throw UsageError(fmt::format("cannot write results to {}: {}", folder.string(), error.message()));
  return folder;
}

std::string utc_now(const char* format) {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, gmtime_r(&now, &parts))};
}

}  // namespace podium
