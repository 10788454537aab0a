#include "harness/measure/cpu_ceilings.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <barrier>
#include <cstring>
#include <functional>
#include <map>
#include <thread>
#include <vector>

#include "harness/base/host.hpp"
#include "harness/base/huge_pages.hpp"
#include "harness/base/parallel.hpp"
#include "harness/base/stopwatch.hpp"

namespace podium {
namespace {

/// Shorter than a time slice, so that other work on the host leaves some of them whole.
constexpr double window_s = 0.001;
constexpr std::size_t windows = 40;
constexpr std::size_t mebibyte = std::size_t{1} << 20U;

/// Does some microseconds of work, and returns how much.
using Burst = std::function<double()>;

/// Runs independent chains of multiply-adds, enough of them to hide the latency of every pipe, in registers.
template <class T, int vector_bytes, int chains>
[[gnu::always_inline]] inline double multiply_add() {
  using Vector [[gnu::vector_size(vector_bytes)]] = T;
  constexpr int steps = 4096;
  constexpr int lanes = vector_bytes / sizeof(T);
  volatile T opaque = 0.5;
  const Vector half = Vector{} + opaque;
  Vector sums[chains];
  for (Vector& sum : sums) sum = Vector{} + opaque;
  for (int step = 0; step < steps; ++step) {
#pragma GCC unroll 32
    for (Vector& sum : sums) sum = (sum * half) + half;
  }
  for (const Vector& sum : sums) {
    for (int lane = 0; lane < lanes; ++lane) opaque = sum[lane];
  }
  return 2.0 * steps * chains * lanes;
}

#ifdef __x86_64__
template <class T>
[[gnu::target("avx512f")]] double multiply_add_avx512() {
  return multiply_add<T, 64, 12>();
}

template <class T>
[[gnu::target("avx,fma")]] double multiply_add_avx() {
  return multiply_add<T, 32, 12>();
}
#endif

template <class T>
Burst widest_multiply_add() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return multiply_add_avx512<T>;
  if (__builtin_cpu_supports("fma")) return multiply_add_avx<T>;
  return [] { return multiply_add<T, 16, 12>(); };
#else
  return [] { return multiply_add<T, 16, 24>(); };
#endif
}

/// Copies one half of a buffer to the other, a piece at a time and round and round.
Burst copy_within(std::size_t bytes) {
  constexpr std::size_t piece = mebibyte / 8;
  const std::size_t half = std::max(bytes / 2 / piece, std::size_t{1}) * piece;
  std::vector<char> halves = reserved_in_huge_pages<char>(2 * half);
  halves.resize(2 * half, 1);
  return [buffer = std::move(halves), half, at = std::size_t{0}]() mutable {
    std::memcpy(&buffer[half + at], &buffer[at], piece);
    at = (at + piece) % half;
    return 2.0 * piece;
  };
}

/// The most work a second that the threads did together in any window. Each makes its own burst, so that its
/// memory is near it.
double best_rate(int threads, const std::function<Burst()>& make_burst) {
  using Work = std::array<double, windows>;
  std::vector<Work> work(threads);
  Stopwatch clock;
  std::barrier start(threads, [&]() noexcept { clock = Stopwatch(); });
  const auto take_part = [&](Work* its_work) {
    const Burst burst = make_burst();
    start.arrive_and_wait();
    while (true) {
      const double done = burst();
      const auto window = static_cast<std::size_t>(clock.elapsed_s() / window_s);
      if (window >= windows) return;
      its_work->at(window) += done;
    }
  };
  std::vector<std::jthread> team;
  team.reserve(threads);
  try {
    for (Work& its_work : work) team.emplace_back(take_part, &its_work);
  } catch (...) {
    for (std::size_t absent = team.size(); absent < work.size(); ++absent) start.arrive_and_drop();
    throw;
  }
  team.clear();
  Work together{};
  for (const Work& its_work : work) std::ranges::transform(its_work, together, together.begin(), std::plus());
  return std::ranges::max(together) / window_s;
}

/// Enough to overflow the last cache, within reason.
std::size_t bytes_to_copy() {
  const auto cache = static_cast<std::size_t>(std::max(0L, sysconf(_SC_LEVEL3_CACHE_SIZE)));
  return std::min<std::size_t>(std::clamp(4 * cache, 64 * mebibyte, 384 * mebibyte),
                               available_memory_bytes() / 4);
}

struct Ceilings {
  double f32_flops = 0;
  double f64_flops = 0;
  double bytes_per_s = 0;
};

const Ceilings& ceilings_on(int threads) {
  static std::map<int, Ceilings> measured;
  threads = std::clamp(threads, 1, usable_threads());
  const auto [found, is_new] = measured.try_emplace(threads);
  if (is_new) {
    wait_until_idle();
    const std::size_t bytes = bytes_to_copy() / threads;
    found->second = {.f32_flops = best_rate(threads, widest_multiply_add<float>),
                     .f64_flops = best_rate(threads, widest_multiply_add<double>),
                     .bytes_per_s = best_rate(threads, [&] { return copy_within(bytes); })};
  }
  return found->second;
}

}  // namespace

void add_cpu_ceilings(Record& record) {
  if (record.kind != "cpu" || record.samples_s.empty()) return;
  const Ceilings& ceilings = ceilings_on(record.threads.value_or(usable_threads()));
  const bool is_double = record.dtype.ends_with("f64");
  record.ceiling = is_double ? "cpu_f64" : "cpu_f32";
  record.peak_flops = is_double ? ceilings.f64_flops : ceilings.f32_flops;
  record.peak_bytes_per_s = ceilings.bytes_per_s;
}

void add_cpu_ceilings(Machine& machine) {
  const Ceilings& ceilings = ceilings_on(usable_threads());
  machine.cpu_peak_flops = {{"cpu_f32", ceilings.f32_flops}, {"cpu_f64", ceilings.f64_flops}};
  machine.cpu_bytes_per_s = ceilings.bytes_per_s;
}

}  // namespace podium
