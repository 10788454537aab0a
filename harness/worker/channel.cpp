#include "harness/worker/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>

#include "harness/core/stopwatch.hpp"
#include "harness/worker/interrupt.hpp"

namespace podium {

void Channel::send(std::string message) const {
  message += '\n';
  for (std::size_t sent = 0; sent < message.size();) {
    const ssize_t count = ::send(socket_.get(), message.data() + sent, message.size() - sent, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    if (count > 0) sent += count;
  }
}

Channel::Outcome Channel::receive(std::string& message, double timeout_s) const {
  constexpr int poll_ms = 50;
  constexpr std::size_t longest_message = 1U << 20U;
  const Stopwatch waited;
  message.clear();
  while (!message.ends_with('\n')) {
    throw_if_interrupted();
    pollfd watched{.fd = socket_.get(), .events = POLLIN, .revents = 0};
    if (poll(&watched, 1, poll_ms) <= 0) {
      if (waited.elapsed_s() > timeout_s) return Outcome::timed_out;
      continue;
    }
    std::array<char, 4096> buffer{};
    const ssize_t count = read(socket_.get(), buffer.data(), buffer.size());
    if (count <= 0 || message.size() > longest_message) return Outcome::closed;
    message.append(buffer.data(), count);
  }
  return Outcome::message;
}

}  // namespace podium
