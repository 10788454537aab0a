// Messages between the parent and a worker: lines of text on a socket of their own, apart from stdout.
#pragma once

#include <cstdint>
#include <limits>
#include <string>

#include "harness/worker/posix.hpp"

namespace podium {

class Channel {
 public:
  enum class Outcome : std::uint8_t { message, closed, timed_out };

  Channel() = default;
  explicit Channel(FileDescriptor socket) : socket_(std::move(socket)) {}

  /// A closed peer is not reported here but by the next `receive`.
  void send(std::string message) const;

  /// Throws Interrupted after Ctrl-C.
  Outcome receive(std::string& message, double timeout_s = std::numeric_limits<double>::infinity()) const;

 private:
  FileDescriptor socket_;
};

}  // namespace podium
