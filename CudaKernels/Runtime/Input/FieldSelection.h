#pragma once

#include "Mesh/MeshInput.h"
#include "Runtime/Input/Blocks.h"
#include "Runtime/Policy/PropertyValues.h"

namespace gyre {

/// The array that a filter was told to process, as all ranks agree on it.
struct FieldSelection {
  std::string name;
  Location location = Location::Points;
  /// The number of components in the input. On the device, a vector of two components has three.
  int components = 0;
  bool isSingle = false;
  /// The boundary condition on each patch, for the field that the mesh was prepared for.
  std::vector<BoundaryCondition> conditions{};

  int Width() const { return components == 2 ? 3 : components; }
  /// Null where the block lacks it.
  const Array* In(const Block& block) const;
};

/// Without a name, the first active or else the first numeric array of the kind is taken; or where the
/// location is open too, the likeliest velocity. Throws Error for a missing or ill-sized array. Collective.
FieldSelection SelectField(const std::vector<Block>& blocks, const ArrayChoice& choice);

/// The array of this name, with no components where no block has it. Throws Error for one of another kind.
/// Collective.
FieldSelection FindField(const std::vector<Block>& blocks, const std::string& name, Location location,
                         const char* property, FieldKind kind);

/// Removes the blocks that lack the field and are no boundary or zone of those that have it, and returns
/// their labels. Collective.
std::vector<std::string> DropBlocksWithout(const FieldSelection& field, std::vector<Block>& blocks);

/// The blocks must be numbered, and outlive the result.
FieldInput MarshalField(const FieldSelection& field, const std::vector<Block>& blocks);

} // namespace gyre
