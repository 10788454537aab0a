// Reads limits from trees laid out as Docker, Kubernetes and Slurm leave them.
#include "harness/base/control_groups.hpp"

#include <gtest/gtest.h>

#include <fstream>

#include "harness/base/temporary_folder.hpp"

namespace podium {
namespace {

class ControlGroups : public testing::Test {
 protected:
  void join(const std::string& groups) const { write("proc/self/cgroup", groups); }
  void set(const std::string& file, const std::string& text) const { write("sys/fs/cgroup/" + file, text); }
  [[nodiscard]] std::optional<int> processors() const { return quota_in_processors(root_.path()); }
  [[nodiscard]] std::optional<std::uint64_t> room() const { return room_under_memory_limit(root_.path()); }

 private:
  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((root_.path() / name).parent_path());
    std::ofstream(root_.path() / name) << text << '\n';
  }

  TemporaryFolder root_;
};

TEST_F(ControlGroups, MayBeMissingOrUnlimited) {
  EXPECT_EQ(processors(), std::nullopt);
  EXPECT_EQ(room(), std::nullopt);
  join("1:cpu:/\n0::/");
  set("cpu.max", "max 100000");
  set("memory.max", "max");
  set("cpu/cpu.cfs_quota_us", "-1");
  set("cpu/cpu.cfs_period_us", "100000");
  EXPECT_EQ(processors(), std::nullopt);
  EXPECT_EQ(room(), std::nullopt);
}

TEST_F(ControlGroups, AQuotaIsRoundedDownButNotToNothing) {
  join("0::/");
  for (const auto& [quota, expected] :
       {std::pair("400000 100000", 4), {"290000 100000", 2}, {"150000 50000", 3}, {"1000 100000", 1}}) {
    set("cpu.max", quota);
    EXPECT_EQ(processors(), expected) << quota;
  }
}

TEST_F(ControlGroups, TheTightestGroupAboveCounts) {
  join("0::/pods/pod:1/box");
  set("pods/cpu.max", "800000 100000");
  set("pods/pod:1/cpu.max", "300000 100000");
  set("pods/pod:1/box/cpu.max", "500000 100000");
  set("pods/other/cpu.max", "100000 100000");
  EXPECT_EQ(processors(), 3);

  set("pods/memory.max", "9000");
  set("pods/memory.current", "8000");
  set("pods/pod:1/box/memory.max", "4000");
  set("pods/pod:1/box/memory.current", "500");
  EXPECT_EQ(room(), 1000);
}

TEST_F(ControlGroups, CachedFilesAreFreeAndSharedMemoryIsNot) {
  join("0::/");
  set("memory.max", "10000");
  set("memory.current", "9000");
  set("memory.stat",
      "anon 1000\nfile 7900\nshmem 2900\ninactive_file 3000\nactive_file 2000\nslab_reclaimable 100");
  EXPECT_EQ(room(), 6100);
  set("memory.current", "20000");
  EXPECT_EQ(room(), 0);
}

TEST_F(ControlGroups, VersionOneHasATreeForEachController) {
  join("5:cpuset:/other\n4:memory:/slurm/job_7/step_0\n3:cpu,cpuacct:/docker/unseen\n0::/");
  for (const auto& [group, quota] :
       {std::pair<std::string, const char*>("cpu", "600000"), {"cpu/other", "100000"}}) {
    set(group + "/cpu.cfs_quota_us", quota);
    set(group + "/cpu.cfs_period_us", "100000");
  }
  EXPECT_EQ(processors(), 6);

  set("memory/memory.limit_in_bytes", "9223372036854771712");
  set("memory/slurm/job_7/memory.limit_in_bytes", "8000");
  set("memory/slurm/job_7/memory.usage_in_bytes", "5000");
  set("memory/slurm/job_7/memory.stat", "inactive_file 7\ntotal_inactive_file 1500\ntotal_active_file 500");
  EXPECT_EQ(room(), 5000);
}

}  // namespace
}  // namespace podium
