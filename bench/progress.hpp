// A progress bar on stderr, drawn only on a terminal.
#pragma once

#include <unistd.h>

#include <cstddef>
#include <string_view>

#include "harness/base/stopwatch.hpp"

namespace podium {

class Progress {
 public:
  /// With `in_logs`, a stderr that is no terminal gets a line now and then.
  explicit Progress(bool in_logs = false) : in_logs_(in_logs) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  /// Shows that a step has begun, counting from 0.
  void show(std::size_t step, std::size_t steps, std::string_view label) const;
  /// Makes way for other output.
  void clear() const;

 private:
  bool visible_ = isatty(STDERR_FILENO) != 0;
  bool in_logs_;
  mutable Stopwatch since_logged_;
};

}  // namespace podium
