#pragma once

#include "Core/Exec/Ranks/SendToRanks.h"
#include "Mesh/DeviceMesh.h"
#include "Toolkit/Surface/TriangleMesh.h"

namespace gyre::GYRE_BACKEND {

/// The 2D cells of a mesh, or the outer faces of its solids, as triangles on merged points.
struct Soup {
  Buffer<Vec3> points;
  /// In any orientation.
  Buffer<Corners> triangles;
  /// For each point of this rank's mesh, its number in the soup or kNone.
  Buffer<Index> numbers;
  /// The points that this rank contributed, in the soup's order.
  Buffer<Index> given;
};

/// The mesh's own order is the faster to work in, but must not show in a result.
enum class SoupOrder : std::uint8_t { OfInput, OfMesh };

/// This rank's triangles and given points. The numbers run through the given points of all ranks, in rank
/// order. Points are merged where the mesh merges them, at seams, and not by position. Collective.
Soup OwnSoup(DeviceMesh& mesh, SoupOrder order);

/// The first rank gets the points and triangles of all. None of those repeats a point, or another triangle.
/// Collective.
Soup GatherSoup(Soup own);

/// The same for triangles on the same points.
GYRE_HOST_FN Corners Ascending(Corners ids) {
  for (const int k : {0, 1, 0}) {
    if (ids[k] > ids[k + 1]) {
      Swap(ids[k], ids[k + 1]);
    }
  }
  return ids;
}

} // namespace gyre::GYRE_BACKEND
