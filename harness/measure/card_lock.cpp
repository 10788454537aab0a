#include "harness/measure/card_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <chrono>
#include <cstdio>
#include <thread>

#include "harness/base/interrupt.hpp"

namespace podium {

void announce_wait_for_card() {
  std::fputs("Waiting for another Podium run to finish with the GPU.\n", stderr);
}

FileDescriptor lock_card(const std::string& uuid, const std::function<void()>& on_wait) {
  // All users must meet at one path, so TMPDIR is not consulted. O_CREAT on another user's file in /tmp is
  // refused.
  const std::string path = "/tmp/podium-" + uuid + ".lock";
  constexpr int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW;
  constexpr mode_t readable = 0444;
  FileDescriptor file(open(path.c_str(), flags | O_CREAT | O_EXCL, readable));
  if (file.get() >= 0) {
    fchmod(file.get(), readable);
  } else {
    file = FileDescriptor(open(path.c_str(), flags));
  }
  if (file.get() < 0) throw_system_error("open " + path);

  for (bool first = true; flock(file.get(), LOCK_EX | LOCK_NB) != 0; first = false) {
    if (errno != EWOULDBLOCK) throw_system_error("lock " + path);
    if (first) on_wait();
    throw_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return file;
}

}  // namespace podium
