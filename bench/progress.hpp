// A progress bar on stderr, drawn only on a terminal.
#pragma once

#include <cstddef>
#include <string_view>

namespace podium {

class Progress {
 public:
  explicit Progress(std::size_t steps);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  /// Shows that the next step has begun.
  void begin_step(std::string_view label);
  /// Makes way for other output.
  void clear() const;

 private:
  std::size_t steps_;
  std::size_t begun_ = 0;
  bool visible_;
};

}  // namespace podium
