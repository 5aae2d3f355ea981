#include "Runtime/NodeShare.h"

#include <algorithm>
#include <cstdlib>
#include <thread>

namespace gyre {
namespace {

struct Placement {
  HostName host;
  system::CoreSet cores;
};

} // namespace

NodeShare FindNodeShare(Communicator& ranks) {
  const Placement mine{system::ThisHost(), system::AllowedCores()};
  const auto cores =
      static_cast<int>(mine.cores.any() ? mine.cores.count() : std::thread::hardware_concurrency());

  NodeShare share{mine.host};
  int onNode = 0;
  int onMyCores = 0;
  const std::vector<Placement> all = ranks.AllGather(mine);
  for (int rank = 0; rank < ranks.Size(); ++rank) {
    if (all[rank].host == mine.host) {
      onNode += 1;
      onMyCores += mine.cores.none() || (mine.cores & all[rank].cores).any() ? 1 : 0;
      share.localRank += rank < ranks.Rank() ? 1 : 0;
    }
  }

  share.threads = cores / std::max(onMyCores, 1);
  if (system::CoreQuota() > 0) {
    share.threads = std::min(share.threads, system::CoreQuota() / std::max(onNode, 1));
  }
  const char* requested = std::getenv("OMP_NUM_THREADS");
  if (requested != nullptr && std::atoi(requested) > 0) {
    share.threads = std::min(share.threads, std::atoi(requested));
  }
  share.threads = std::max(share.threads, 1);
  return share;
}

} // namespace gyre
