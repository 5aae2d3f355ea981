#pragma once

#include "Runtime/Input/Blocks.h"
#include "Runtime/Input/FieldSelection.h"

namespace gyre {

struct CachedMesh;

/// What MeshFilter::PrepareMesh() hands to a filter.
struct MeshWork {
  /// The blocks that make up the mesh and its boundary, in the mesh's order.
  std::vector<Block> blocks;
  FieldSelection field;
  /// Null, on all ranks alike, where there is nothing to work on.
  Mesh* mesh = nullptr;
  /// Keeps it alive after the filter has moved on to another.
  std::shared_ptr<CachedMesh> holder;
  /// The boundaries, without their `blocks`.
  BoundaryInput boundaries{};
  /// As MeshOptions::splitsHighOrderCells.
  bool usesAllNodes = true;
  /// As GyreData::stamp and GyreHost::group.
  std::uint64_t stamp = 0;
  const void* group = nullptr;
  /// As BoundaryFindings::isFieldFromCase.
  bool isFieldFromCase = false;
};

} // namespace gyre
