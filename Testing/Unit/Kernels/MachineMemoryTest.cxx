#include "Core/Exec/System/MachineMemory.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Memory/HostMemory.h"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <vector>

namespace gyre {
namespace {

using Sizes = std::array<std::size_t, 3>;

/// The files of a machine with 1,024,000 bytes, of which 512,000 are available, and 102,400 of swap.
class MachineMemoryTest : public testing::Test {
protected:
  void SetUp() override {
    Write("proc/meminfo", "MemTotal: 1000 kB\nHugePages_Free: 0\nMemAvailable: 500 kB\nSwapFree: 100 kB\n");
  }
  void TearDown() override { std::filesystem::remove_all(root_); }

  void Write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path) << text;
  }

  Sizes Read() const {
    const MachineMemory memory = ReadMachineMemory(root_.c_str());
    return {memory.total, memory.available, memory.freeSwap};
  }

private:
  std::filesystem::path root_ = testing::TempDir() + "gyre-machine-" + std::to_string(getpid());
};

TEST_F(MachineMemoryTest, WithoutGroupsItIsTheMachines) {
  EXPECT_EQ(Read(), (Sizes{1024000, 512000, 102400}));
}

TEST_F(MachineMemoryTest, AJobIsLimitedByAGroupAboveItsOwn) {
  Write("proc/self/cgroup", "0::/job/step\n");
  Write("proc/self/mountinfo", "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n");
  Write("sys/fs/cgroup/job/step/memory.max", "max\n");
  Write("sys/fs/cgroup/job/step/memory.swap.max", "max\n");
  EXPECT_EQ(Read(), (Sizes{1024000, 512000, 102400}));
  Write("sys/fs/cgroup/job/memory.max", "9000\n");
  Write("sys/fs/cgroup/job/memory.current", "8000\n");
  Write("sys/fs/cgroup/job/memory.stat", "anon 5000\ninactive_file 1000\nactive_file 2000\n");
  Write("sys/fs/cgroup/job/memory.swap.max", "700\n");
  Write("sys/fs/cgroup/job/memory.swap.current", "200\n");
  EXPECT_EQ(Read(), (Sizes{9000, 4000, 500}));
}

TEST_F(MachineMemoryTest, AContainerSeesItsGroupAsTheRoot) {
  Write("proc/self/cgroup", "0::/\n");
  Write("proc/self/mountinfo", "30 24 0:26 / /sys/fs/cgroup ro - cgroup2 cgroup rw\n");
  Write("sys/fs/cgroup/memory.max", "9000\n");
  Write("sys/fs/cgroup/memory.current", "9500\n");
  Write("sys/fs/cgroup/memory.swap.max", "0\n");
  EXPECT_EQ(Read(), (Sizes{9000, 0, 0}));
}

TEST_F(MachineMemoryTest, Version1LimitsMemoryAndSwapTogether) {
  Write("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/pod/box\n0::/\n");
  Write("proc/self/mountinfo", "31 24 0:27 /pod/box /sys/fs/cgroup/cpu ro - cgroup cgroup rw,cpu,cpuacct\n"
                               "32 24 0:28 /pod/box /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n");
  Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  Write("sys/fs/cgroup/memory/memory.usage_in_bytes", "8000\n");
  Write("sys/fs/cgroup/memory/memory.stat",
        "hierarchical_memory_limit 9000\ntotal_inactive_file 1000\ntotal_active_file 2000\n");
  EXPECT_EQ(Read(), (Sizes{9000, 4000, 102400}));
  Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "8500\n");
  Write("sys/fs/cgroup/memory/memory.memsw.limit_in_bytes", "9000\n");
  Write("sys/fs/cgroup/memory/memory.memsw.usage_in_bytes", "8200\n");
  EXPECT_EQ(Read(), (Sizes{8500, 3500, 300}));
}

/// Limits the address space to this much more than the process has.
class SpareMemory {
public:
  explicit SpareMemory(std::size_t bytes) {
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    getrlimit(RLIMIT_AS, &before_);
    const rlimit limit{pages * getpagesize() + bytes, before_.rlim_max};
    setrlimit(RLIMIT_AS, &limit);
  }
  ~SpareMemory() { setrlimit(RLIMIT_AS, &before_); }

private:
  rlimit before_{};
};

TEST(HostMemoryTest, InLittleRoomEvenModestBlocksAreCheckedAndTaken) {
  constexpr std::size_t kBlock = 64 * kMebibyte;
  const SpareMemory spare(100 * kMebibyte);
  EXPECT_THROW(RequireHostMemory(5 * kBlock), Error);
  const std::shared_ptr<void> block(AllocateHost(kBlock), FreeHost);
  std::vector<unsigned char> isResident(kBlock / getpagesize());
  ASSERT_EQ(mincore(block.get(), kBlock, isResident.data()), 0);
  EXPECT_EQ(std::count(isResident.begin(), isResident.end(), 0), 0);
  EXPECT_THROW(RequireHostMemory(kBlock), Error);
}

} // namespace
} // namespace gyre
