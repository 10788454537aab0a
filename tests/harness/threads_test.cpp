#include "harness/base/threads.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "harness/base/parallel.hpp"

namespace podium {
namespace {

std::vector<int> processors_of(pid_t thread) {
  cpu_set_t allowed{};
  EXPECT_EQ(sched_getaffinity(thread, sizeof allowed, &allowed), 0);
  std::vector<int> processors;
  for (int processor = 0; processor < CPU_SETSIZE; ++processor) {
    if (CPU_ISSET(processor, &allowed)) processors.push_back(processor);
  }
  return processors;
}

void allow(pid_t thread, const std::vector<int>& processors) {
  cpu_set_t allowed{};
  for (const int processor : processors) CPU_SET(processor, &allowed);
  EXPECT_EQ(sched_setaffinity(thread, sizeof allowed, &allowed), 0);
}

/// The test's thread, and a second one that spins.
class TwoThreads : public testing::Test {
 protected:
  void SetUp() override {
    if (usable_threads() < 2) GTEST_SKIP() << "needs two processors";
    other.wait(0);
  }

  std::atomic<pid_t> other = 0;

 private:
  std::jthread spinner_{[this](const std::stop_token& token) {
    other = gettid();
    other.notify_one();
    while (!token.stop_requested()) std::this_thread::yield();
  }};
};

TEST_F(TwoThreads, GetAProcessorEachAndThenTheirFreedomBack) {
  const std::vector<int> all = processors_of(gettid());
  {
    const ThreadSpread spread;
    EXPECT_EQ(processors_of(gettid()).size(), 1);
    EXPECT_EQ(processors_of(other).size(), 1);
    EXPECT_NE(processors_of(gettid()), processors_of(other));
  }
  EXPECT_EQ(processors_of(gettid()), all);
  EXPECT_EQ(processors_of(other), all);
}

TEST_F(TwoThreads, MakeWayForOneThatBoundItself) {
  const std::vector<int> all = processors_of(gettid());
  const int chosen = all.back();
  allow(other, {chosen});
  allow(gettid(), {chosen});
  allow(gettid(), all);
  {
    const ThreadSpread spread;
    EXPECT_EQ(processors_of(other), std::vector{chosen});
    EXPECT_NE(processors_of(gettid()).back(), chosen);
  }
  EXPECT_EQ(processors_of(other), std::vector{chosen});
  const std::vector<ThreadStatus> threads = threads_of(getpid());
  const auto status = std::ranges::find(threads, other.load(), &ThreadStatus::id);
  ASSERT_NE(status, threads.end());
  EXPECT_TRUE(status->runs());
  EXPECT_EQ(status->processor, chosen);
}

}  // namespace
}  // namespace podium
