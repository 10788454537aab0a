// Rounds under Google Benchmark, and the lock under which they run.
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "harness/measure/card_lock.hpp"
#include "harness/measure/round.hpp"

namespace podium {
namespace {

/// A turn that writes its letter for each sample, and gives up after `most`.
Turn writing(std::string& log, char letter, int samples, int most = 100) {
  const auto sample = [&log, letter, most](int number) {
    log += letter;
    return number + 1 < most ? std::optional(1e-3) : std::nullopt;
  };
  return {sample, samples};
}

TEST(Round, GivesEachTurnItsSamplesInARowAndInEveryOrder) {
  std::set<std::string> orders;
  for (int round = 0; round < 200; ++round) {
    std::string log;
    run_round({writing(log, 'a', 1), writing(log, 'b', 2), writing(log, 'c', 1)});
    orders.insert(log);
  }
  EXPECT_EQ(orders, (std::set<std::string>{"abbc", "acbb", "bbac", "bbca", "cabb", "cbba"}));
}

TEST(Round, ATurnThatGivesUpEndsOnlyItself) {
  std::string log;
  run_round({writing(log, 'a', 5, 2), writing(log, 'b', 3)});
  std::ranges::sort(log);
  EXPECT_EQ(log, "aabbb");
}

TEST(Round, PassesAnExceptionOnAndLeavesNothingForTheNext) {
  const Turn failing{[](int /*number*/) -> std::optional<double> { throw std::range_error("stop"); }};
  EXPECT_THROW(run_round({failing}), std::range_error);
  std::string log;
  run_round({writing(log, 'a', 1)});
  EXPECT_EQ(log, "a");
}

TEST(CardLock, ASecondRunWaitsForTheFirst) {
  const std::string card = "test-" + std::to_string(getpid());
  int waits = 0;
  FileDescriptor first = lock_card(card, [&] { ++waits; });
  EXPECT_EQ(waits, 0);
  const FileDescriptor second = lock_card(card, [&] {
    ++waits;
    first = FileDescriptor();
  });
  EXPECT_EQ(waits, 1);
  EXPECT_TRUE(std::filesystem::remove("/tmp/podium-" + card + ".lock"));
}

}  // namespace
}  // namespace podium
