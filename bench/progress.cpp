#include "bench/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>

namespace podium {

Progress::Progress(std::size_t steps) : steps_(steps), visible_(isatty(STDERR_FILENO) != 0) {}

void Progress::begin_step(std::string_view label) {
  constexpr std::size_t bar_width = 24;
  const std::size_t filled = std::min(bar_width * begun_++ / steps_, bar_width);
  if (!visible_) return;
  winsize window{};
  const std::size_t columns =
      ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
  const std::string line =
      fmt::format("[{:-<{}}] {}/{} {}", std::string(filled, '#'), bar_width, begun_, steps_, label);
  clear();
  std::fputs(line.substr(0, columns - 1).c_str(), stderr);
}

void Progress::clear() const {
  if (visible_) std::fputs("\r\033[K", stderr);
}

}  // namespace podium
