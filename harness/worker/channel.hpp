// Messages between the parent and a worker: lines of text on a socket of their own, apart from stdout.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <string>

#include "harness/base/posix.hpp"

namespace podium {

class Channel {
 public:
  enum class Outcome : std::uint8_t { message, closed, timed_out };

  Channel() = default;
  explicit Channel(FileDescriptor socket) : socket_(std::move(socket)) {}

  /// A peer that is closed, or does not read, is not reported here but by the next `receive`.
  void send(std::string message) const;

  /// Throws Interrupted after Ctrl-C. `gives_up` is asked now and then, and counts as the timeout.
  Outcome receive(std::string& message, double timeout_s = std::numeric_limits<double>::infinity(),
                  const std::function<bool()>& gives_up = {});

  /// Has the kernel say which process sent each message, by its number outside any sandbox.
  void identify_senders() const;
  [[nodiscard]] pid_t last_sender() const { return sender_; }

 private:
  FileDescriptor socket_;
  pid_t sender_ = 0;
};

}  // namespace podium
