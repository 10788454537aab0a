// The three subcommands on a card.
#include "tests/card.hpp"
#include "tests/matrices/commands.hpp"

namespace podium::driver {
namespace {

class CommandsOnGpu : public Commands {
 protected:
  CommandsOnGpu() : Commands(true) {}
};

TEST_F(CommandsOnGpu, UseBestAndGiveTheRightAnswers) {
  // A column that begins with a whole number would read as square text.
  box.write("A", "2.5 1\n1 2.5\n");
  box.write("b", "5.75\n6.5\n");
  if (podium("multiply A A --require-gpu").err.find("podium: --require-gpu") != std::string::npos) {
    PODIUM_SKIP_WITHOUT_CARD(box.errors_so_far());
  }
  for (const auto& [arguments, values] :
       {std::pair("multiply A A", Values{7.25, 5, 5, 7.25}), std::pair("solve A b", Values{1.5, 2}),
        std::pair("svd A", Values{3.5, 1.5}), std::pair("svd A --vectors none", Values{3.5, 1.5})}) {
    EXPECT_THAT(matrix_in(answer(arguments)).values, near(values));
    EXPECT_THAT(box.errors_so_far(), HasSubstr(" by best "));
  }
}

}  // namespace
}  // namespace podium::driver
