#include "kernels/api/fork_guard.hpp"

#include <pthread.h>

namespace podium::api {
namespace {

/// With readers first, threads that keep calling would hold a fork off for ever.
constexpr pthread_rwlock_t unlocked = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
pthread_rwlock_t calls = unlocked;

/// NVIDIA's driver may start a program from within a call, and that must not wait for itself.
thread_local bool is_guarded = false;

// OpenBLAS has registered earlier, so it ends its threads for a fork only after this wait.
[[maybe_unused]] const int registration = pthread_atfork(
    [] {
      if (!is_guarded) pthread_rwlock_wrlock(&calls);
    },
    [] {
      if (!is_guarded) pthread_rwlock_unlock(&calls);
    },
    [] {
      if (!is_guarded) calls = unlocked;
    });

}  // namespace

ForkGuard::ForkGuard() {
  pthread_rwlock_rdlock(&calls);
  is_guarded = true;
}

ForkGuard::~ForkGuard() {
  is_guarded = false;
  pthread_rwlock_unlock(&calls);
}

}  // namespace podium::api
