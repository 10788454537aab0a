#include "bench/matrices/inputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/error.hpp"
#include "harness/base/host.hpp"
#include "harness/base/unicode.hpp"
#include "harness/files/operands.hpp"

namespace podium {
namespace {

void doubt_augmented_rows(const FileMatrix& a, bool is_exercise) {
  const std::string doubt = fmt::format("{}: the lines after the order look like the rows of [A b]", a.name);
  if (!is_exercise)
    throw UsageError(doubt + "; give --header yes if they are, or --layout square if b follows all of A");
  warn(doubt + ", but were read as A and then b; if they are such rows, give --header yes");
}

}  // namespace

std::vector<Reading> read_operands(const InputRequest& request, const InputOptions& options) {
  const std::uint64_t max_bytes =
      options.limit_bytes > 0 ? options.limit_bytes : available_memory_bytes() / 4;
  const std::size_t count = request.paths.size();
  const Expect expect =
      count == 1 && request.problem.info.name == "solve" ? request.lone_file : Expect::matrix;

  std::vector<ReadOptions> ways;
  ways.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    ReadOptions& how = ways.emplace_back(options.for_file(i, count));
    how.expect = expect;
    if (request.dtype) {
      how.too_large = files::too_large_for(*request.dtype);
      how.type_name = name_of(*request.dtype);
    }
  }
  std::vector<Reading> readings =
      files::read_together(request.problem, request.op, request.paths, ways, max_bytes);
  for (const Reading& reading : readings) {
    const FileMatrix& matrix = reading.matrix;
    if (!request.quiet) {
      fmt::print(stderr, "{}: {}x{}, {}{}{}\n", printable(matrix.name), matrix.rows, matrix.cols,
                 reading.format,
                 reading.left_out.empty() ? "" : "; left out: ", fmt::join(reading.left_out, ", "));
    }
    for (const std::string& warning : reading.warnings) warn(warning);
  }

  if (expect == Expect::matrix) return readings;
  FileMatrix& lone = readings.front().matrix;
  if (lone.cols == lone.rows + 1) {
    if (readings.front().may_be_augmented) doubt_augmented_rows(lone, request.is_exercise);
    readings.push_back(files::split_system(lone));
  } else if (expect == Expect::system) {
    throw UsageError(fmt::format(
        "{} is {}x{}, but a system in one file is n, A by rows and b, or an n x (n+1) "
        "matrix [A b]{}",
        lone.name, lone.rows, lone.cols, lone.rows == lone.cols ? "; name b as a second file" : ""));
  }
  return readings;
}

std::vector<FileMatrix> matrices_of(std::vector<Reading> readings) {
  std::vector<FileMatrix> matrices;
  matrices.reserve(readings.size());
  for (Reading& reading : readings) matrices.push_back(std::move(reading.matrix));
  return matrices;
}

void warn(std::string_view message) { fmt::print(stderr, "Warning: {}\n", printable(message)); }

}  // namespace podium
