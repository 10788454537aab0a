// Runs the examples as built here, and uses an installation that has been moved from its prefix.
#include <gmock/gmock.h>
#include <podium/podium.h>

#include "tests/card.hpp"
#include "tests/program/driver.hpp"

namespace podium::driver {
namespace {

using testing::HasSubstr;

constexpr int status_skipped = 77;

TEST(Examples, InC) {
  const Outcome outcome = Sandbox(/*with_gpu=*/true).run("\"$PODIUM_EXAMPLES/solve\"");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("x = 2 3 -1\nA x = 8 -11 -3\nAs expected: A is singular"));
}

TEST(Examples, InCuda) {
  if (podium_check_requirements() != PODIUM_OK) PODIUM_SKIP_WITHOUT_CARD(podium_last_error());
  const Outcome outcome = Sandbox(/*with_gpu=*/true).run("\"$PODIUM_EXAMPLES/matrices\"");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.out,
            "a + b = 6 2 6 1\nmax(a, b) = 4 1 5 2\nmatmul(a, b) = 13 1 14 -1\nsolve(a, b) = 1 1 2 -1\n"
            "singular values = 3 1\n");
}

/// The parameter names a check in use_prefix.sh.
class Installation : public testing::TestWithParam<const char*> {
 protected:
  static std::string prefix() {
    static Sandbox home;
    static const Outcome installed = home.run(
        "sh -c '\"$PODIUM_MESON\" install -C \"$PODIUM_BUILD\" --no-rebuild --destdir \"$PWD/staged\" && "
        "mv \"staged$PODIUM_PREFIX\" moved'");
    EXPECT_EQ(installed.status, 0) << installed;
    return home.path() / "moved";
  }
};

TEST_P(Installation, Serves) {
  const Outcome outcome =
      Sandbox(/*with_gpu=*/true)
          .run("\"$PODIUM_SOURCES/tests/library/use_prefix.sh\" '" + prefix() + "' " + GetParam());
  if (outcome.status == status_skipped) GTEST_SKIP() << outcome.err;
  EXPECT_EQ(outcome.status, 0) << outcome;
}

INSTANTIATE_TEST_SUITE_P(Moved, Installation,
                         testing::Values("run", "judge", "contest", "completion", "exports", "c", "python"),
                         [](const auto& check) { return check.param; });

}  // namespace
}  // namespace podium::driver
