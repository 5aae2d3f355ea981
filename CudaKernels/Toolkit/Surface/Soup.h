#pragma once

#include "Core/Exec/Ranks/SendToRanks.h"
#include "Mesh/DeviceMesh.h"
#include "Toolkit/Surface/TriangleMesh.h"

namespace gyre::GYRE_BACKEND {

/// The 2D cells of a mesh, or the outer faces of its solids, as triangles on merged points. The first rank
/// has those of all ranks.
struct Soup {
  Buffer<Vec3> points;
  /// The triangles, in any orientation. None repeats a point, or another triangle.
  Buffer<Corners> triangles;
  /// For each point of this rank's mesh, its number in the soup or kNone.
  Buffer<Index> numbers;
  /// The points that this rank contributed, in the soup's order.
  Buffer<Index> given;
};

/// The mesh's own order is the faster to work in, but must not show in a result.
enum class SoupOrder : std::uint8_t { OfInput, OfMesh };

/// Points are merged where the mesh merges them, at seams, and not by position. Collective.
Soup GatherSoup(DeviceMesh& mesh, SoupOrder order);

} // namespace gyre::GYRE_BACKEND
