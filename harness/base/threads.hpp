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

/// ThreadSpread gives its masks this unusual size, by which a filter on system calls can let them through.
inline constexpr std::size_t spread_mask_bytes = sizeof(cpu_set_t) - sizeof(long);

/// While it lives, each running thread of this process is bound to a processor of its own, if there are
/// enough. When Linux continues a stopped process it may put two threads on one processor, and one that spins
/// at a barrier then holds up the other for milliseconds.
class ThreadSpread {
 public:
  /// The caller goes to `processor`, if it may and that is not negative.
  explicit ThreadSpread(int processor = -1);
  ThreadSpread(const ThreadSpread&) = delete;
  ThreadSpread& operator=(const ThreadSpread&) = delete;
  ~ThreadSpread();

 private:
  struct Bound {
    pid_t id = 0;
    int wanted = -1;
    cpu_set_t allowed_before{};
  };

  std::vector<Bound> bound_;
};

/// The first `count` of the processors that this thread may use.
cpu_set_t first_processors(int count);

}  // namespace podium
