// No command may seem to succeed when its output was lost.
#include <fmt/format.h>

#include "tests/matrices/commands.hpp"

namespace podium::driver {
namespace {

using LostOutput = Commands;

constexpr const char* small_run = "run gemm --size 8 --dtype f64 --budget 0 --variants openblas --out out";

TEST_F(LostOutput, EveryCommandExitsThree) {
  box.write("A", "1.5 2\n3 4\n");
  for (const char* command :
       {"--help", "--version", "list", small_run, "report out", "compare out out", "svd A"}) {
    for (const char* loss : {">/dev/full", ">&-"}) {
      const Outcome outcome = box.run(fmt::format(R"(sh -c 'exec "$0" {} {}' "$podium")", command, loss));
      EXPECT_EQ(outcome.status, 3) << command << loss << outcome;
      EXPECT_THAT(outcome.err, HasSubstr("cannot write")) << command << loss;
    }
  }
  EXPECT_EQ(row(box.results(), "openblas").shape, "8x8x8");
}

TEST_F(LostOutput, ALimitOnFilesIsNamed) {
  answer(small_run);
  box.write("page.html", "old");
  for (const char* command : {"list >list.txt", small_run, "report out --format html -o page.html"}) {
    const Outcome outcome = box.run(fmt::format(R"(sh -c 'ulimit -f 1; exec "$0" {}' "$podium")", command));
    EXPECT_EQ(outcome.status, 3) << command << outcome;
    EXPECT_THAT(outcome.err, HasSubstr("ulimit -f")) << command;
  }
  EXPECT_EQ(box.read("page.html"), "old");
}

}  // namespace
}  // namespace podium::driver
