#pragma once

#include <array>
#include <cstddef>
#include <vector>

/// Seeds count in the order of the ranks that give them. No rank gets them all. These functions are
/// collective.
namespace gyre {

using Seed = std::array<double, 3>;

/// Leaves out the seeds that an earlier rank has too. So a source that is replicated, or cut with seams or
/// ghosts, gives each seed once.
std::vector<Seed> DropCopies(std::vector<Seed> own);

/// This rank's even share of all ranks' seeds, or of that list repeated.
struct SeedShare {
  std::vector<Seed> seeds;
  /// The place of the first one in the repeated list.
  std::size_t first = 0;
  /// The number of all ranks' seeds, without the repeats.
  std::size_t total = 0;
};

SeedShare ShareSeeds(const std::vector<Seed>& own, int repeats = 1);

} // namespace gyre
