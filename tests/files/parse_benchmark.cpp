// How fast each format is read, and how much memory that takes, at one size and at ten times that size.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "harness/files/gzip.hpp"
#include "harness/files/matrix_source.hpp"
#include "harness/files/writer.hpp"

namespace podium {
namespace {

using Spelling = std::function<std::string(double)>;
using Maker = std::function<std::string(const FileMatrix&)>;

/// The second has ten times the entries of the first.
constexpr std::array<std::int64_t, 2> orders = {632, 2000};

FileMatrix random_matrix(std::int64_t order) {
  std::mt19937_64 random(1);
  FileMatrix matrix{.rows = order, .cols = order, .values = std::vector<double>(order * order)};
  for (double& value : matrix.values) value = std::uniform_real_distribution<double>(-100, 100)(random);
  return matrix;
}

Maker written(const WriteOptions& options) {
  return [options](const FileMatrix& matrix) { return matrix_bytes(matrix, options); };
}

Spelling spelled(std::string_view format, char from = ' ', char to = ' ') {
  return [=](double value) {
    std::string text = fmt::format(fmt::runtime(format), value);
    std::ranges::replace(text, from, to);
    return text;
  };
}

Maker delimited(char delimiter, const Spelling& spell, bool as_frame = false) {
  return [=](const FileMatrix& matrix) {
    std::string text;
    for (std::int64_t j = 0; as_frame && j < matrix.cols; ++j) text += fmt::format("{}{}", delimiter, j);
    for (std::int64_t i = 0; i < matrix.rows; ++i) {
      text += as_frame ? fmt::format("\r\n{}{}", i, delimiter) : "\n";
      for (std::int64_t j = 0; j < matrix.cols; ++j) {
        if (j > 0) text += delimiter;
        text += spell(matrix.values[i * matrix.cols + j]);
      }
    }
    return text;
  };
}

std::string coordinates(const FileMatrix& matrix) {
  std::string text = fmt::format("%%MatrixMarket matrix coordinate real general\n{0} {0} {1}\n", matrix.rows,
                                 matrix.values.size());
  for (std::int64_t at = 0; at < std::ssize(matrix.values); ++at) {
    text += fmt::format("{} {} {:.8g}\n", at % matrix.rows + 1, at / matrix.rows + 1, matrix.values[at]);
  }
  return text;
}

/// A line of /proc/self/status, in bytes.
double status_bytes(std::string_view key) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(key)) return 1024 * std::stod(line.substr(key.size()));
  }
  return 0;
}

void measure(benchmark::State& state, const Maker& make) {
  const std::string bytes = make(random_matrix(state.range(0)));
  std::ofstream("/proc/self/clear_refs") << "5";  // Forgets the peak.
  const double resident = status_bytes("VmRSS:");
  for ([[maybe_unused]] const auto iteration : state) {
    Reading reading = MatrixSource("input", bytes, std::uint64_t{1} << 32U).read();
    benchmark::DoNotOptimize(reading);
  }
  const auto entries = static_cast<double>(state.range(0) * state.range(0));
  state.counters["peak_bytes_per_entry"] = (status_bytes("VmHWM:") - resident) / entries;
  const double text_bytes =
      static_cast<double>(files::is_gzip(bytes) ? files::gunzip("", bytes, ~0ULL).size() : bytes.size());
  state.counters["MB"] = {text_bytes / 1e6, benchmark::Counter::kIsIterationInvariantRate};
}

}  // namespace
}  // namespace podium

int main(int argc, char** argv) {
  using namespace podium;
  using enum FileFormat;
  // Every matrix gets fresh pages, as the one matrix of a real run does.
  mallopt(M_MMAP_THRESHOLD, 1 << 17);
  const std::vector<std::pair<const char*, Maker>> cases = {
      {"square_4_decimals", written({.format = square, .decimals = 4})},
      {"square_integers", written({.format = square, .decimals = 0})},
      {"square_17_digits", written({.format = square})},
      {"csv_17_digits", written({.format = csv})},
      {"csv_integers", written({.format = csv, .decimals = 0})},
      {"csv_quoted", delimited(',', spelled("\"{:.6f}\""))},
      {"csv_decimal_commas", delimited(';', spelled("{:.6f}", '.', ','))},
      {"csv_data_frame", delimited(',', spelled("{}"), true)},
      {"table_savetxt", delimited(' ', spelled("{:.18e}"))},
      {"table_complex", delimited(' ', spelled("({0:.6f}{0:+.6f}j)"))},
      {"table_fortran_short", delimited(' ', spelled("{:.2E}", 'E', 'D'))},
      {"table_fortran_long", delimited(' ', spelled("{:.16E}", 'E', 'D'))},
      {"market_array", written({.format = matrix_market})},
      {"market_coordinate", coordinates},
      {"npy", written({.format = npy})},
      {"csv_gzipped", written({.format = csv, .gzipped = true})},
  };
  for (const auto& [name, make] : cases) {
    benchmark::RegisterBenchmark(name, measure, make)
        ->Arg(orders[0])
        ->Arg(orders[1])
        ->Unit(benchmark::kMillisecond);
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
