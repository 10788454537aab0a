// What the tests of multiply, solve and svd share.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "harness/files/matrix_source.hpp"
#include "tests/program/driver.hpp"

namespace podium::driver {

using testing::HasSubstr;
using Values = std::vector<double>;

inline FileMatrix matrix_in(const std::string& bytes) {
  return MatrixSource("answer", bytes, 1 << 30).read().matrix;
}

inline auto near(const Values& values, double tolerance = 1e-9) {
  return testing::Pointwise(testing::DoubleNear(tolerance), values);
}

class Commands : public testing::Test {
 protected:
  explicit Commands(bool with_gpu = false) : box(with_gpu) {}

  Outcome podium(const std::string& arguments) { return box.run(R"("$podium" )" + arguments); }

  std::string answer(const std::string& arguments) {
    const Outcome outcome = podium(arguments);
    EXPECT_EQ(outcome.status, 0) << arguments << outcome;
    return outcome.out;
  }

  /// No number may be printed either.
  void expect_failure(const std::string& arguments, int status, const std::string& message,
                      const std::string& program = "podium") {
    const Outcome outcome = box.run("\"$" + program + "\" " + arguments);
    EXPECT_EQ(outcome.status, status) << arguments << outcome;
    EXPECT_THAT(outcome.err, HasSubstr(message)) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
  }

  Sandbox box;
};

}  // namespace podium::driver
