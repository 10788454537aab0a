// A child of fork has only one thread, and would wait for ever for a lock that another had held.
#pragma once

namespace podium::api {

/// While one lives, a fork in any other thread waits. A thread has at most one.
class ForkGuard {
 public:
  ForkGuard();
  ForkGuard(const ForkGuard&) = delete;
  ForkGuard& operator=(const ForkGuard&) = delete;
  ~ForkGuard();
};

}  // namespace podium::api
