#include "Runtime/NodeShare.h"

#include <sched.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <thread>

namespace gyre {
namespace {

struct Placement {
  HostName host;
  cpu_set_t cores;
};

/// 0 without a quota.
int CoresByQuota() {
  static const int cores = [] {
    std::ifstream limit("/sys/fs/cgroup/cpu.max");
    double quota = 0;
    double period = 0;
    return limit >> quota >> period && period > 0 ? static_cast<int>(std::ceil(quota / period)) : 0;
  }();
  return cores;
}

} // namespace

NodeShare FindNodeShare(Communicator& ranks) {
  Placement mine{};
  gethostname(mine.host.data(), mine.host.size() - 1);
  const bool isKnown = sched_getaffinity(0, sizeof(mine.cores), &mine.cores) == 0;
  const int cores = isKnown ? CPU_COUNT(&mine.cores) : static_cast<int>(std::thread::hardware_concurrency());

  NodeShare share{mine.host};
  int onNode = 0;
  int onMyCores = 0;
  const std::vector<Placement> all = ranks.AllGather(mine);
  for (int rank = 0; rank < ranks.Size(); ++rank) {
    if (all[rank].host == mine.host) {
      cpu_set_t common;
      CPU_AND(&common, &mine.cores, &all[rank].cores);
      onNode += 1;
      onMyCores += !isKnown || CPU_COUNT(&common) > 0 ? 1 : 0;
      share.localRank += rank < ranks.Rank() ? 1 : 0;
    }
  }
  share.threads = cores / std::max(onMyCores, 1);
  if (CoresByQuota() > 0) {
    share.threads = std::min(share.threads, CoresByQuota() / std::max(onNode, 1));
  }
  const char* requested = std::getenv("OMP_NUM_THREADS");
  if (requested != nullptr && std::atoi(requested) > 0) {
    share.threads = std::min(share.threads, std::atoi(requested));
  }
  share.threads = std::max(share.threads, 1);
  return share;
}

} // namespace gyre
