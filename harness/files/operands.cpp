#include "harness/files/operands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <exception>
#include <map>

#include "harness/base/error.hpp"
#include "harness/files/matrix_source.hpp"

namespace podium::files {
namespace {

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
bool choose_fitting(Candidates& a, Candidates& b, const Problem& problem, const std::string& op) {
  const auto shape_of = [](const Reading& reading) {
    return FileMatrix{.rows = reading.matrix.rows, .cols = reading.matrix.cols};
  };
  for (Reading& first : a.readings) {
    for (Reading& second : b.readings) {
      try {
        static_cast<void>(problem.shape_of_files(std::array{shape_of(first), shape_of(second)}, op));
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

void fit_together(Candidates& a, Candidates& b, const Problem& problem, const std::string& op) {
  // As in NumPy, a flat array on the left of a product is a row.
  if (problem.info.name == "gemm" && !a.readings.empty() && a.readings.front().is_flat) {
    std::swap(a.readings.front().matrix.rows, a.readings.front().matrix.cols);
  }
  if (choose_fitting(a, b, problem, op)) return;
  const bool is_right_side = problem.info.name == "solve";
  a.add_others(false);
  b.add_others(is_right_side);
  // A column that does not fit is more likely of the wrong length than broken square text.
  if (!choose_fitting(a, b, problem, op) && is_right_side && !b.readings.empty()) b.refusal = nullptr;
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

}  // namespace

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

std::vector<Reading> read_together(const Problem& problem, const std::string& op,
                                   std::span<const std::string> paths, std::span<const ReadOptions> options,
                                   std::uint64_t max_bytes) {
  std::map<std::string, MatrixSource> sources;  // A pipe that is named twice can be read only once.
  std::vector<Candidates> files;
  files.reserve(paths.size());
  for (std::size_t i = 0; i < paths.size(); ++i)
    files.emplace_back(sources.try_emplace(paths[i], paths[i], max_bytes).first->second, options[i]);
  if (files.size() == 2) fit_together(files[0], files[1], problem, op);

  std::vector<Reading> readings;
  for (Candidates& file : files) {
    if (file.refusal) std::rethrow_exception(file.refusal);
    readings.push_back(std::move(file.readings.front()));
  }
  require_one_decimal_mark(readings);
  return readings;
}

Reading split_system(FileMatrix& system) {
  const std::int64_t parts = system.is_complex ? 2 : 1;
  const std::int64_t row = system.rows * parts;
  FileMatrix b{.name = "(its b)", .rows = system.rows, .cols = 1, .is_complex = system.is_complex};
  for (std::int64_t i = 0; i < system.rows; ++i) {
    const auto start = system.values.begin() + i * (row + parts);
    b.values.insert(b.values.end(), start + row, start + row + parts);
    if (i > 0) std::copy(start, start + row, system.values.begin() + i * row);
  }
  system.cols = system.rows;
  system.values.resize(system.rows * row);
  return {.matrix = std::move(b), .is_flat = true};
}

}  // namespace podium::files
