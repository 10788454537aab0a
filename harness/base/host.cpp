#include "harness/base/host.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <limits>
#include <optional>
#include <sstream>
#include <thread>

#include "harness/base/control_groups.hpp"
#include "harness/base/stopwatch.hpp"
#include "harness/base/threads.hpp"

namespace podium {
namespace {

/// The rest of the first line that begins with `key`, without the separators and quotes round it.
std::string field(const std::string& path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(key)) continue;
    const std::size_t first = line.find_first_not_of(" \t:=\"", key.size());
    return first == std::string::npos ? "" : line.substr(first, line.find_last_not_of(" \"") + 1 - first);
  }
  return "";
}

std::optional<std::uint64_t> number(const std::string& text) {
  std::uint64_t value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc()) return std::nullopt;
  return value;
}

}  // namespace

std::string cpu_name() { return field("/proc/cpuinfo", "model name"); }

bool cpu_has(std::string_view flag) {
  return fmt::format(" {} ", field("/proc/cpuinfo", "flags")).find(fmt::format(" {} ", flag)) !=
         std::string::npos;
}

std::string os_name() {
  utsname system{};
  uname(&system);
  return fmt::format("{}, Linux {} {}", field("/etc/os-release", "PRETTY_NAME"), system.release,
                     system.machine);
}

std::uint64_t total_memory_bytes() { return number(field("/proc/meminfo", "MemTotal")).value_or(0) * 1024; }

std::uint64_t available_memory_bytes() {
  const auto kibibytes = number(field("/proc/meminfo", "MemAvailable"));
  const std::uint64_t available = kibibytes ? *kibibytes * 1024 : std::numeric_limits<std::uint64_t>::max();
  return std::min(available, room_under_memory_limit().value_or(available));
}

double busy_processor_s() {
  const cpu_set_t allowed = first_processors(CPU_SETSIZE);
  double ticks = 0;
  std::ifstream file("/proc/stat");
  for (std::string line; std::getline(file, line) && line.starts_with("cpu");) {
    std::istringstream fields(line.substr(3));
    int processor = 0;
    std::array<double, 8> times{};
    fields >> processor;
    for (double& time : times) fields >> time;
    const auto [user, niced, system, idle, waiting, interrupts, soft_interrupts, stolen] = times;
    if (line[3] != ' ' && CPU_ISSET(processor, &allowed))
      ticks += user + niced + system + interrupts + soft_interrupts + stolen;
  }
  return ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
}

void wait_until_idle() {
  constexpr double patience_s = 1;
  for (const Stopwatch waited; running_threads().size() > 1 && waited.elapsed_s() < patience_s;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

}  // namespace podium
