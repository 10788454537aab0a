// The threads of a process: what they are doing, and where.
#pragma once

#include <sched.h>
#include <sys/types.h>

#include <vector>

namespace podium {

struct ThreadStatus {
  pid_t id = 0;
  char state = 0;      ///< As in /proc/PID/stat.
  int processor = -1;  ///< The one that it last ran on.

  /// Or is ready to.
  [[nodiscard]] bool runs() const { return state == 'R'; }
};

/// Empty if the process is gone.
std::vector<ThreadStatus> threads_of(pid_t process);

/// Those of this process that run, the caller included.
std::vector<ThreadStatus> running_threads();

/// While it lives, each running thread of this process is bound to a processor of its own, if there are
/// enough. When Linux continues a stopped process it may put two threads on one processor, and one that spins
/// at a barrier then holds up the other for milliseconds.
class ThreadSpread {
 public:
  ThreadSpread();
  ThreadSpread(const ThreadSpread&) = delete;
  ThreadSpread& operator=(const ThreadSpread&) = delete;
  ~ThreadSpread();

 private:
  struct Bound {
    pid_t id = 0;
    int processor_before = -1;
    cpu_set_t allowed_before{};
  };

  std::vector<Bound> bound_;
};

}  // namespace podium
