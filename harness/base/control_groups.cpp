#include "harness/base/control_groups.hpp"

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

namespace podium {
namespace {

namespace fs = std::filesystem;

struct Group {
  fs::path folder;
  bool is_v1 = false;
};

/// This process's groups and all above them, since a limit may stand on any. A container that sees its own
/// group as the top finds its limits there, whatever the group's name.
std::vector<Group> groups_of(const std::string& controller, const fs::path& root) {
  std::vector<Group> groups;
  std::ifstream file(root / "proc/self/cgroup");
  for (std::string id, controllers, name;
       std::getline(file, id, ':') && std::getline(file, controllers, ':') && std::getline(file, name);) {
    const bool is_v1 = !controllers.empty();
    if (is_v1 && ("," + controllers + ",").find("," + controller + ",") == std::string::npos) continue;
    groups.push_back({root / "sys/fs/cgroup" / (is_v1 ? controller : ""), is_v1});
    for (const fs::path& step : fs::path(name).relative_path())
      groups.push_back({groups.back().folder / step, is_v1});
  }
  return groups;
}

/// The number at the file's start; -1 if there is none, as for "max".
std::int64_t number_in(const fs::path& path) {
  std::int64_t number = 0;
  return std::ifstream(path) >> number ? number : -1;
}

std::int64_t droppable_bytes(const Group& group) {
  const std::string subtree = group.is_v1 ? "total_" : "";
  std::int64_t sum = 0;
  std::ifstream file(group.folder / "memory.stat");
  std::int64_t bytes = 0;
  for (std::string key; file >> key >> bytes;) {
    if (key == subtree + "active_file" || key == subtree + "inactive_file" || key == "slab_reclaimable")
      sum += bytes;
  }
  return sum;
}

}  // namespace

std::optional<int> quota_in_processors(const fs::path& root) {
  std::optional<int> least;
  for (const auto& [folder, is_v1] : groups_of("cpu", root)) {
    std::int64_t quota = 0;
    std::int64_t period = 0;
    if (is_v1) {
      quota = number_in(folder / "cpu.cfs_quota_us");
      period = number_in(folder / "cpu.cfs_period_us");
    } else {
      std::ifstream(folder / "cpu.max") >> quota >> period;
    }
    if (quota <= 0 || period <= 0) continue;
    const int processors = static_cast<int>(std::clamp<std::int64_t>(quota / period, 1, INT32_MAX));
    least = std::min(processors, least.value_or(processors));
  }
  return least;
}

std::optional<std::uint64_t> room_under_memory_limit(const fs::path& root) {
  std::optional<std::uint64_t> least;
  for (const Group& group : groups_of("memory", root)) {
    const std::int64_t limit =
        number_in(group.folder / (group.is_v1 ? "memory.limit_in_bytes" : "memory.max"));
    if (limit < 0) continue;
    const std::int64_t used =
        number_in(group.folder / (group.is_v1 ? "memory.usage_in_bytes" : "memory.current"));
    const std::uint64_t room = limit - std::clamp<std::int64_t>(used - droppable_bytes(group), 0, limit);
    least = std::min(room, least.value_or(room));
  }
  return least;
}

}  // namespace podium
