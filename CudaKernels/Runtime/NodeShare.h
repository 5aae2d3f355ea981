#pragma once

#include "Core/Exec/Ranks/Communicator.h"
#include "Core/Exec/System/System.h"

#include <array>

namespace gyre {

using system::HostName;

/// This rank's part of the machine that it shares with other ranks.
struct NodeShare {
  HostName host{};
  /// Its number among the ranks on this machine.
  int localRank = 0;
  int threads = 1;
};

/// Divides the cores that this rank may run on among the ranks that may run on them too. A container's CPU
/// quota and OMP_NUM_THREADS are upper limits. Collective.
NodeShare FindNodeShare(Communicator& ranks);

} // namespace gyre
