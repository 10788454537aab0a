// `podium solve`: x from the user's A·x = b.
#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <memory>

#include "bench/matrices/computation.hpp"
#include "bench/matrices/output.hpp"
#include "harness/base/error.hpp"
#include "reference/solve/conditioning.hpp"

namespace podium {
namespace {

/// Fewer trustworthy digits than this earn a warning.
constexpr double fewest_digits = 4;

/// As the classic exercise prints it: each number with a space after it. One solution is one line; several
/// are the columns of X.
std::string display(const FileMatrix& x, std::optional<int> decimals) {
  const auto number = [&](double value) {
    return decimals ? fmt::format("{:.{}f}", value, *decimals) : fmt::format("{:.10e}", value);
  };
  std::string text;
  const std::int64_t count = x.rows * x.cols;
  for (std::int64_t at = 0; at < count; ++at) {
    text += number(x.values[x.is_complex ? 2 * at : at]);
    if (x.is_complex) {
      const double imaginary = x.values[2 * at + 1];
      text += fmt::format("{}{}j", std::signbit(imaginary) ? "" : "+", number(imaginary));
    }
    text += (at + 1) % (x.cols == 1 ? count : x.cols) == 0 ? " \n" : " ";
  }
  return text;
}

/// Throws NoAnswer if no digit of a solution could be trusted, and warns if few could. Returns the condition.
double require_regular(const FileMatrix& a, DType dtype) {
  const double epsilon = is_single(dtype) ? 0x1p-23 : 0x1p-52;
  const Conditioning found = estimate_conditioning(a, epsilon);
  if (found.pivot_is_zero) {
    throw NoAnswer(fmt::format("the matrix is singular: the pivot in column {} is zero", found.weak_column));
  }
  const double digits = -std::log10(found.condition * epsilon);
  if (!(digits > 0)) {
    const std::string condition =
        std::isfinite(found.condition) ? fmt::format("about {:.1e}", found.condition) : "infinite";
    throw NoAnswer(
        fmt::format("the matrix is singular to working precision, at column {}: its condition is {}, and {} "
                    "allows {:.1e}",
                    found.weak_column, condition, name_of(dtype), 1 / epsilon));
  }
  if (digits < fewest_digits) {
    warn(fmt::format(
        "{}: the matrix is nearly singular for {}: with a condition of about {:.1e}, as few as {:.0f} "
        "digits of x may be right",
        a.name, name_of(dtype), found.condition, std::floor(digits)));
  }
  return found.condition;
}

int solve(MatrixOptions options) {
  const bool is_exercise = options.operands.empty();
  if (is_exercise) options.operands = {"-"};
  const Output output(options.output);
  Computation computation("solve", options);
  if (is_exercise && isatty(STDIN_FILENO) != 0) {
    fmt::print(stderr, "Type n, A by rows, and b; then Ctrl-D.\n");
  }
  InputRequest request = computation.request();
  request.lone_file = Expect::system;
  request.is_exercise = is_exercise;
  std::vector<Reading> readings = read_operands(request, options.input);
  const bool is_flat = readings.at(1).is_flat;
  std::vector<FileMatrix> files = matrices_of(std::move(readings));
  FileMatrix& a = files.at(0);
  FileMatrix& b = files.at(1);
  const DType dtype = computation.plan(files).dtype;
  output.require_room(b.rows, b.cols);

  FileMatrix x;
  try {
    const bool is_scaled = balance_rows(a, b, is_single(dtype));
    const double condition = require_regular(a, dtype);
    const std::string remark =
        fmt::format("; condition about {:.1e}{}", condition, is_scaled ? ", with rows scaled" : "");
    x = std::move(computation.run(files, remark).at("b"));
  } catch (const NoAnswer& error) {
    throw NoAnswer(fmt::format("{}: {}", a.name, error.what()));
  }
  if (output.is_display()) {
    print_answer(display(x, options.output.decimals));
  } else {
    output.write(x, dtype, is_flat);
  }
  return 0;
}

Action declare(CLI::App& app) {
  const auto options = std::make_shared<MatrixOptions>();
  options->declare(app,
                   {.least_operands = 0,
                    .most_operands = 2,
                    .operands_help = "A and B, or one file with both (standard input if none is named)",
                    .output_name = "FILE",
                    .output_help = "Write x in the format of this file's extension, and do not print it"});
  return [options] { return solve(*options); };
}

const RegisterCommand registration({
    .name = "solve",
    .summary = "Solve a linear system from files or standard input",
    .examples = R"(A system in one file is n, A by rows and then b; or an n x (n+1) matrix [A b].

Examples:
  echo 2  2 1  1 3  3 5 | podium solve
  podium solve augmented.csv
  podium solve A.mtx B.mtx -o X.npy)",
    .position = 81,
    .declare = declare,
});

}  // namespace
}  // namespace podium
