#pragma once

#include "Core/Exec/Launch/LaunchGraph.h"
#include "Toolkit/Surface/TriangleMesh.h"

#include <array>

namespace gyre::GYRE_BACKEND {

/// The values that the points carry, one row each.
struct PointAttributesView {
  Span<double> values;
  Index width;
  /// The columns from this one on are labels, which are never blended.
  Index firstLabel;

  GYRE_FN double& At(Index p, Index column) const {
    return values[static_cast<std::size_t>(p) * width + column];
  }

  /// Gives p the values that lie this fraction of the way from a to b. p may be a or b.
  GYRE_FN void Blend(Index p, Index a, Index b, double share) const {
    for (Index k = 0; k < width; ++k) {
      const bool copies = k >= firstLabel || share == 0 || share == 1;
      At(p, k) = copies ? At(share > 0.5 ? b : a, k) : At(a, k) + (At(b, k) - At(a, k)) * share;
    }
  }
};

/// A front's triangles and point attributes. Edits only mark points and triangles as removed; a mesh that has
/// none so marked is called compact.
struct FrontMesh {
  TriangleMesh surface;
  Buffer<double> attributes;
  Index width = 0;
  Index firstLabel = 0;
  /// EdgeEditor's round for each of its operations. They outlast an editor, so that the next one updates
  /// them.
  std::array<LaunchGraph, 3> editRounds;

  TriangleMeshView View() { return surface.View(); }
  PointAttributesView PointAttributes() { return {attributes.Write(), width, firstLabel}; }

  FrontMesh Copy();
  /// Makes the buffers hold this many more.
  void MakeRoom(Index points, Index triangles);
  /// Adds unset points and triangles at the ends.
  void Grow(Index points, Index triangles);
};

/// Makes the buffer hold at least `size` items, and keeps the first `kept`.
template <class T>
void Reserve(Buffer<T>& buffer, std::size_t kept, std::size_t size) {
  if (buffer.Size() < size) {
    Buffer<T> larger(size + size / 4);
    CopyBytes(larger.Write().Data(), buffer.Read().Data(), kept * sizeof(T));
    buffer = std::move(larger);
  }
}

/// Makes p refer to the lowest of its outgoing half-edges, so that the order of its one-ring is repeatable.
GYRE_FN void ChooseLowestSpoke(const TriangleMeshView& mesh, Index p) {
  Index lowest = mesh.spokes[p];
  mesh.ForEachSpoke(p, [&](Index halfEdge) { lowest = Min(lowest, halfEdge); });
  mesh.spokes[p] = lowest;
}

/// The listed rows, in that order.
Buffer<double> PickRows(const PointAttributesView& attributes, Span<const Index> rows);

/// Drops the points and triangles that are marked as removed.
void Compact(FrontMesh& front);

/// Compacts the mesh and renumbers it along a Morton curve, so that neighbours lie together in memory. The
/// new numbers depend on the positions alone.
void Reorder(FrontMesh& front);

} // namespace gyre::GYRE_BACKEND
