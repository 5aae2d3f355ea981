#include "Runtime/NodeShare.h"

#include "Core/Math/Hash.h"

#include <algorithm>
#include <cstdlib>
#include <thread>

namespace gyre {
namespace {

struct Placement {
  HostName host;
  system::CoreSet cores;
};

/// How many ranks share a rank's machine, how many of those its cores, and how many come before it.
struct Company {
  int onNode = 0;
  int onItsCores = 0;
  int before = 0;
};

/// The ranks of a machine meet at a rank that follows from its name, so that none hears from all.
Company FindCompany(Communicator& ranks, const Placement& mine) {
  std::size_t name = 0;
  for (const char letter : mine.host) {
    name = name * 31 + static_cast<unsigned char>(letter);
  }
  const std::size_t meeting = on_cpu::Scramble(name) % ranks.Size();
  std::vector<std::vector<Placement>> outgoing(ranks.Size());
  outgoing[meeting] = {mine};
  const std::vector<std::vector<Placement>> met = ranks.Exchange(std::move(outgoing));
  std::vector<std::vector<Company>> answers(met.size());
  for (std::size_t rank = 0; rank < met.size(); ++rank) {
    for (const Placement& own : met[rank]) {
      Company& company = answers[rank].emplace_back();
      for (std::size_t other = 0; other < met.size(); ++other) {
        if (!met[other].empty() && met[other][0].host == own.host) {
          company.onNode += 1;
          company.onItsCores += own.cores.none() || (own.cores & met[other][0].cores).any() ? 1 : 0;
          company.before += other < rank ? 1 : 0;
        }
      }
    }
  }
  return ranks.Exchange(std::move(answers))[meeting][0];
}

} // namespace

NodeShare FindNodeShare(Communicator& ranks) {
  const Placement mine{system::ThisHost(), system::AllowedCores()};
  const auto cores =
      static_cast<int>(mine.cores.any() ? mine.cores.count() : std::thread::hardware_concurrency());

  const Company company = FindCompany(ranks, mine);
  NodeShare share{mine.host, company.before};
  share.threads = cores / company.onItsCores;
  if (system::CoreQuota() > 0) {
    share.threads = std::min(share.threads, system::CoreQuota() / company.onNode);
  }
  const char* requested = std::getenv("OMP_NUM_THREADS");
  if (requested != nullptr && std::atoi(requested) > 0) {
    share.threads = std::min(share.threads, std::atoi(requested));
  }
  share.threads = std::max(share.threads, 1);
  return share;
}

} // namespace gyre
