#include "bench/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>

#include <cstdio>
#include <string>

namespace podium {

void Progress::show(std::size_t step, std::size_t steps, std::string_view label) const {
  constexpr std::size_t bar_width = 24;
  const std::size_t filled = bar_width * step / steps;
  constexpr double log_interval_s = 10;
  if (!visible_ && in_logs_ && since_logged_.elapsed_s() > log_interval_s) {
    fmt::print(stderr, "{}/{} {}\n", step + 1, steps, label);
    since_logged_ = {};
  }
  if (!visible_) return;
  winsize window{};
  const std::size_t columns =
      ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
  const std::string line =
      fmt::format("[{:-<{}}] {}/{} {}", std::string(filled, '#'), bar_width, step + 1, steps, label);
  clear();
  std::fputs(line.substr(0, columns - 1).c_str(), stderr);
}

void Progress::clear() const {
  if (visible_) std::fputs("\r\033[K", stderr);
}

}  // namespace podium
