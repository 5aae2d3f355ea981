#pragma once

#include "Mesh/Boundary/BoundaryInput.h"
#include "Runtime/Data/Dataset.h"

#include <string>
#include <vector>

namespace gyre {

namespace foam {
struct Region;
}

/// Outermost first.
using Names = std::vector<std::string>;

std::string PathOf(const Names& names);

/// What is known of the patch that a block's boundary cells belong to.
struct PatchLabel {
  /// Blocks of one key are one patch, on all ranks.
  std::string key;
  std::string partnerKey;
  BoundaryKind kind = BoundaryKind::Unknown;
  /// The boundary condition of the filter's field.
  BoundaryCondition condition = BoundaryCondition::Unknown;
  bool isSecondary = false;
  bool isFromUser = false;
  /// A wall only by its slip condition, as the sides of a far field often are.
  bool isSlipSide = false;
};

/// One dataset of a filter's input that has points.
struct Block {
  /// The flat index of a block that was read from the input's case, and is not in the input.
  static constexpr unsigned kAdded = ~0U;

  std::shared_ptr<const Dataset> data;
  /// Its index among the input's nodes; kNone for an added block.
  int node = kNone;
  /// Its place in a composite input; 0 for a plain dataset.
  unsigned flatIndex = 0;
  /// Its own name and those of the blocks that hold it.
  Names names;
  /// Its paths in an assembly, or through the groups that it is in.
  std::vector<Names> aliases;
  /// Its own dataset and the groups that hold it, innermost first.
  std::vector<std::shared_ptr<const Dataset>> holders;

  PatchLabel label;
  /// Indices into BoundaryInput's patches and frames.
  Index patch = 0;
  Index frame = kNone;
  /// `flag` bits of all its cells.
  std::uint8_t cellFlags = 0;
  /// Whether its ghost cells are left out, instead of standing for their owners.
  bool hidesGhosts = false;
  /// What stands for the filter's field, as `label.condition` says. May be null.
  std::shared_ptr<const Array> boundaryRows;
  /// By location: null without a mask there, or else a byte for each row, which is 1 where there is data.
  std::array<std::shared_ptr<const Array>, 2> valid;
  /// The files of its OpenFOAM case at the input's time, for a region's mesh and its patches. Otherwise null.
  std::shared_ptr<const foam::Region> region;
  /// For an added block, which of this rank's processor folders it is from.
  std::size_t part = 0;

  /// Where it starts in the mesh's numbering. Set by NumberBlocks().
  Index firstPoint = 0;
  Index firstCell = 0;

  Index First(Location location) const { return location == Location::Points ? firstPoint : firstCell; }
  std::int64_t Count(Location location) const { return data->Count(location); }
  /// Null where it has no such array.
  const Array* Find(Location location, const std::string& name) const {
    return data->Find(PlaceOf(location), name);
  }
  /// "the input" or "block 'name'", for messages.
  std::string Label() const;
  /// The nearest field array of this name in `holders`, or null.
  const Array* FindFieldArray(const char* name) const;
  /// Whether it only repeats cells of another block.
  bool IsZone() const;
  /// The highest dimension of its cells. The first call reads every cell's type.
  int Dimension() const;

  mutable std::optional<int> knownDimension;
};

/// How much of a block's geometry is stored, in the order in which MeshInput numbers blocks.
enum class Storage : std::uint8_t { Listed, Curvilinear, Implicit };
Storage StorageOf(const Block& block);

/// Throws Error where they are past Gyre's limits.
std::vector<Block> ListBlocks(const Data& input);

/// The points or cells before the first added block. The blocks must be numbered.
std::size_t CountInputRows(const std::vector<Block>& blocks, Location location);

/// Sorts the blocks into the mesh's order, and sets where each starts.
void NumberBlocks(std::vector<Block>& blocks);

} // namespace gyre
