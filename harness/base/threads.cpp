#include "harness/base/threads.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace podium {
namespace {

namespace fs = std::filesystem;

std::vector<ThreadStatus> threads_in(const fs::path& process) {
  constexpr int state_field = 3;
  constexpr int processor_field = 39;
  std::vector<ThreadStatus> threads;
  std::error_code error;
  for (fs::directory_iterator entry(process / "task", error); entry != fs::directory_iterator();
       entry.increment(error)) {
    std::string line;
    std::getline(std::ifstream(entry->path() / "stat"), line, '\0');
    const std::size_t name_end = line.rfind(") ");
    if (name_end == std::string::npos) continue;  // The thread has just ended.
    ThreadStatus& thread = threads.emplace_back(ThreadStatus{.id = std::stoi(line)});
    std::istringstream fields(line.substr(name_end + 1));
    fields >> thread.state;
    std::string skipped;
    for (int field = state_field + 1; field < processor_field; ++field) fields >> skipped;
    fields >> thread.processor;
  }
  return threads;
}

/// The first from `wanted` on, and round again, that is allowed and not taken; -1 if there is none.
int free_processor(int wanted, const cpu_set_t& allowed, const cpu_set_t& taken) {
  for (int step = 0; step < CPU_SETSIZE; ++step) {
    const int processor = (std::max(wanted, 0) + step) % CPU_SETSIZE;
    if (CPU_ISSET(processor, &allowed) && !CPU_ISSET(processor, &taken)) return processor;
  }
  return -1;
}

}  // namespace

std::vector<ThreadStatus> threads_of(pid_t process) { return threads_in("/proc/" + std::to_string(process)); }

std::vector<ThreadStatus> running_threads() {
  std::vector<ThreadStatus> threads = threads_in("/proc/self");
  std::erase_if(threads, [](const ThreadStatus& thread) { return !thread.runs(); });
  return threads;
}

ThreadSpread::ThreadSpread(int processor) {
  const std::vector<ThreadStatus> threads = running_threads();
  if (threads.size() < 2 && processor < 0) return;
  for (const ThreadStatus& thread : threads) {
    const bool is_sent = thread.id == gettid() && processor >= 0;
    Bound bound{.id = thread.id, .wanted = is_sent ? processor : thread.processor};
    if (sched_getaffinity(thread.id, sizeof bound.allowed_before, &bound.allowed_before) == 0)
      bound_.push_back(bound);
  }
  // Those with the least choice go first.
  std::ranges::stable_sort(bound_, {}, [](const Bound& bound) { return CPU_COUNT(&bound.allowed_before); });
  cpu_set_t taken{};
  for (const Bound& bound : bound_) {
    const int chosen = free_processor(bound.wanted, bound.allowed_before, taken);
    if (chosen < 0) continue;
    CPU_SET(chosen, &taken);
    cpu_set_t only{};
    CPU_SET(chosen, &only);
    sched_setaffinity(bound.id, spread_mask_bytes, &only);
  }
}

ThreadSpread::~ThreadSpread() {
  for (const Bound& bound : bound_) sched_setaffinity(bound.id, spread_mask_bytes, &bound.allowed_before);
}

cpu_set_t first_processors(int count) {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  for (int processor = CPU_SETSIZE - 1; CPU_COUNT(&allowed) > count; --processor)
    CPU_CLR(processor, &allowed);
  return allowed;
}

}  // namespace podium
