#include "harness/worker/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cstring>

#include "harness/base/interrupt.hpp"
#include "harness/base/stopwatch.hpp"

namespace podium {

void Channel::send(std::string message) const {
  message += '\n';
  for (std::size_t sent = 0; sent < message.size();) {
    const ssize_t count =
        ::send(socket_.get(), message.data() + sent, message.size() - sent, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count < 0 && errno != EINTR) return;
    if (count > 0) sent += count;
  }
}

Channel::Outcome Channel::receive(std::string& message, double timeout_s,
                                  const std::function<bool()>& gives_up) {
  constexpr int poll_ms = 20;
  constexpr std::size_t longest_message = 1U << 16U;
  const Stopwatch waited;
  message.clear();
  for (bool first = true; !message.ends_with('\n'); first = false) {
    throw_if_interrupted();
    if (!first && (waited.elapsed_s() > timeout_s || (gives_up && gives_up()))) return Outcome::timed_out;
    pollfd watched{.fd = socket_.get(), .events = POLLIN, .revents = 0};
    if (poll(&watched, 1, poll_ms) <= 0) continue;

    std::array<char, 4096> buffer{};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(ucred))> control{};
    iovec space{buffer.data(), buffer.size()};
    msghdr header{};
    header.msg_iov = &space;
    header.msg_iovlen = 1;
    header.msg_control = control.data();
    header.msg_controllen = control.size();
    const ssize_t count = recvmsg(socket_.get(), &header, MSG_CMSG_CLOEXEC);
    if (count <= 0 || message.size() > longest_message) return Outcome::closed;
    message.append(buffer.data(), count);
    if (const cmsghdr* item = CMSG_FIRSTHDR(&header); item != nullptr && item->cmsg_type == SCM_CREDENTIALS) {
      ucred sender{};
      std::memcpy(&sender, CMSG_DATA(item), sizeof sender);
      sender_ = sender.pid;
    }
  }
  return Outcome::message;
}

void Channel::identify_senders() const {
  const int on = 1;
  if (setsockopt(socket_.get(), SOL_SOCKET, SO_PASSCRED, &on, sizeof on) != 0)
    throw_system_error("start a worker");
}

}  // namespace podium
