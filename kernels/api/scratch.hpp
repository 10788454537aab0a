// Device memory for one call. It comes from the library's own pool, in stream order, so that a call neither
// waits for the card nor pays for a fresh allocation.
#pragma once

#include <cstddef>
#include <vector>

#include "harness/core/variant.hpp"

namespace podium::api {

class Scratch {
 public:
  explicit Scratch(StreamHandle stream) : stream_(stream) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  /// Work that is already on the stream may go on using the memory.
  ~Scratch();

  void* allocate(std::size_t bytes);

 private:
  StreamHandle stream_;
  bool pooled_ = false;
  std::vector<void*> blocks_;
};

}  // namespace podium::api
