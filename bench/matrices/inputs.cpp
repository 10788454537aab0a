#include "bench/matrices/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <exception>
#include <map>

#include "harness/base/error.hpp"
#include "harness/base/host.hpp"
#include "harness/base/unicode.hpp"
#include "harness/files/matrix_source.hpp"

namespace podium {
namespace {

/// The least size that rounds to infinity.
double too_large_for(DType dtype) {
  switch (dtype) {
    case DType::f32:
    case DType::cf32:
      return 0x1p128 - 0x1p103;
    case DType::tf32:
      return 0x1p128 - 0x1p116;
    case DType::bf16:
      return 0x1p128 - 0x1p119;
    case DType::f16:
      return 0x1p16 - 0x1p4;
    default:
      return ReadOptions().too_large;
  }
}

/// The ways in which one file reads, the likeliest first.
class Candidates {
 public:
  Candidates(const MatrixSource& source, const ReadOptions& options) : source_(&source), options_(options) {
    try {
      readings.push_back(source.read(options));
    } catch (const UsageError&) {
      if (!source.has_two_layouts(options)) throw;
      refusal = std::current_exception();
    }
  }

  void add_others(bool may_be_a_row) {
    for (const TextLayout layout : {TextLayout::square, TextLayout::table}) {
      if (!source_->has_two_layouts(options_)) break;
      ReadOptions options = options_;
      options.layout = layout;
      try {
        readings.push_back(source_->read(options));
      } catch (const UsageError&) {
        // It does not read in that way.
      }
    }
    for (std::size_t i = 0, count = readings.size(); i < count; ++i) {
      if (!readings[i].is_flat && !(may_be_a_row && readings[i].matrix.rows == 1)) continue;
      Reading turned = readings[i];
      std::swap(turned.matrix.rows, turned.matrix.cols);
      readings.push_back(std::move(turned));
    }
  }

  std::vector<Reading> readings;
  std::exception_ptr refusal;  ///< Of the likeliest way.

 private:
  const MatrixSource* source_;
  ReadOptions options_;
};

/// Moves the first pair that fits to the front.
bool choose_fitting(Candidates& a, Candidates& b, const InputRequest& request) {
  const auto shape_of = [](const Reading& reading) {
    return FileMatrix{.rows = reading.matrix.rows, .cols = reading.matrix.cols};
  };
  for (Reading& first : a.readings) {
    for (Reading& second : b.readings) {
      try {
        static_cast<void>(
            request.problem.shape_of_files(std::array{shape_of(first), shape_of(second)}, request.op));
      } catch (const UsageError&) {
        continue;
      }
      if (&first != a.readings.data()) std::swap(first, a.readings.front());
      if (&second != b.readings.data()) std::swap(second, b.readings.front());
      a.refusal = b.refusal = nullptr;
      return true;
    }
  }
  return false;
}

void fit_together(Candidates& a, Candidates& b, const InputRequest& request) {
  // As in NumPy, a flat array on the left of a product is a row.
  if (request.problem.info.name == "gemm" && !a.readings.empty() && a.readings.front().is_flat) {
    std::swap(a.readings.front().matrix.rows, a.readings.front().matrix.cols);
  }
  if (choose_fitting(a, b, request)) return;
  const bool is_right_side = request.problem.info.name == "solve";
  a.add_others(false);
  b.add_others(is_right_side);
  // A column that does not fit is more likely of the wrong length than broken square text.
  if (!choose_fitting(a, b, request) && is_right_side && !b.readings.empty()) b.refusal = nullptr;
}

void require_one_decimal_mark(const std::vector<Reading>& readings) {
  const auto sure = std::ranges::find_if(readings, [](const Reading& reading) {
    return reading.has_decimal_commas || reading.may_have_decimal_commas;
  });
  const auto unsure = std::ranges::find(readings, true, &Reading::may_be_one_column);
  if (sure == readings.end() || unsure == readings.end()) return;
  throw UsageError(
      fmt::format("{}: each line may be two numbers, or one with a decimal comma, as {} suggests; give "
                  "--decimal comma for one, or --delimiter {} for two",
                  unsure->matrix.name, sure->matrix.name, unsure < sure ? "comma,auto" : "auto,comma"));
}

/// Leaves A in `system`, and returns b.
Reading split_system(Reading& system, bool is_exercise) {
  FileMatrix& a = system.matrix;
  if (system.may_be_augmented) {
    const std::string doubt =
        fmt::format("{}: the lines after the order look like the rows of [A b]", a.name);
    if (!is_exercise) {
      throw UsageError(doubt + "; give --header yes if they are, or --layout square if b follows all of A");
    }
    warn(doubt + ", but were read as A and then b; if they are such rows, give --header yes");
  }
  const std::int64_t parts = a.is_complex ? 2 : 1;
  const std::int64_t row = a.rows * parts;
  FileMatrix b{.name = "(its b)", .rows = a.rows, .cols = 1, .is_complex = a.is_complex};
  for (std::int64_t i = 0; i < a.rows; ++i) {
    const auto start = a.values.begin() + i * (row + parts);
    b.values.insert(b.values.end(), start + row, start + row + parts);
    if (i > 0) std::copy(start, start + row, a.values.begin() + i * row);
  }
  a.cols = a.rows;
  a.values.resize(a.rows * row);
  return {.matrix = std::move(b), .is_flat = true};
}

}  // namespace

std::vector<Reading> read_operands(const InputRequest& request, const InputOptions& options) {
  const std::uint64_t max_bytes =
      options.limit_bytes > 0 ? options.limit_bytes : available_memory_bytes() / 4;
  const std::size_t count = request.paths.size();
  const Expect expect =
      count == 1 && request.problem.info.name == "solve" ? request.lone_file : Expect::matrix;

  std::map<std::string, MatrixSource> sources;  // A pipe that is named twice can be read only once.
  std::vector<Candidates> files;
  for (std::size_t i = 0; i < count; ++i) {
    ReadOptions how = options.for_file(i, count);
    how.expect = expect;
    if (request.dtype) {
      how.too_large = too_large_for(*request.dtype);
      how.type_name = name_of(*request.dtype);
    }
    files.emplace_back(sources.try_emplace(request.paths[i], request.paths[i], max_bytes).first->second, how);
  }
  if (count == 2) fit_together(files[0], files[1], request);

  std::vector<Reading> readings;
  for (Candidates& file : files) {
    if (file.refusal) std::rethrow_exception(file.refusal);
    const Reading& reading = readings.emplace_back(std::move(file.readings.front()));
    const FileMatrix& matrix = reading.matrix;
    if (!request.quiet) {
      fmt::print(stderr, "{}: {}x{}, {}\n", printable(matrix.name), matrix.rows, matrix.cols, reading.format);
    }
    for (const std::string& warning : reading.warnings) warn(warning);
  }
  require_one_decimal_mark(readings);

  if (expect == Expect::matrix) return readings;
  const FileMatrix& lone = readings.front().matrix;
  if (lone.cols == lone.rows + 1) {
    readings.push_back(split_system(readings.front(), request.is_exercise));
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
