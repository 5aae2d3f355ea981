#pragma once

#include "Core/Exec/Launch/HostLoops.h"
#include "Core/Exec/Memory/HostVector.h"
#include "Toolkit/Shapes/Text/Shapes.h"
#include "Toolkit/Spatial/WindingNumber.h"

namespace gyre::on_cpu {

/// Half-edge k of a triangle runs from its corner k to the next.
struct HalfEdge {
  /// The edge's two point ids, with the lower one in the upper 32 bits.
  std::uint64_t key;
  /// 3 * triangle + k.
  Index side;
  /// Whether it runs from the lower point id to the higher.
  bool ascends;

  Index Low() const { return static_cast<Index>(key >> 32); }
  Index High() const { return static_cast<Index>(key & 0xffffffff); }
};

/// Triangles that share their points, none of them collapsed or repeated.
struct WeldedSurface {
  std::vector<Vec3> points;
  std::vector<TriangleIds> triangles;
  /// How often each triangle occurred in either orientation, and how much more often in its own than in the
  /// opposite one.
  std::vector<Index> repeats;
  std::vector<Index> netRepeats;
  /// Sorted by key.
  HostVector<HalfEdge> halfEdges;
  /// For each side, the other one along its edge, or kNone unless the edge has exactly two.
  HostVector<Index> twins;
  /// Whether all sides have one.
  bool isPaired = false;

  Triangle CornersOf(const TriangleIds& ids) const {
    return {{points[ids[0]], points[ids[1]], points[ids[2]]}};
  }

  /// Removes the triangles whose repeats are 0, and lists the edges again.
  void Rebuild();

  /// Calls visit(uses) with the half-edges of each edge.
  template <class Visit>
  void ForEachEdge(const Visit& visit) const {
    for (std::size_t first = 0, last = 0, edge = 0; first < halfEdges.size(); first = last) {
      while (last < halfEdges.size() && halfEdges[last].key == halfEdges[first].key) {
        ++last;
      }
      PollAtStep(edge++);
      visit(Span<const HalfEdge>(&halfEdges[first], last - first));
    }
  }
};

/// Welds points that are equal, or that nearly meet across a crack. Polygons are fanned about their centres,
/// as a cell's faces are, so a surface taken from a mesh bounds exactly its cells.
///
/// GatherSoup() is the counterpart for a mesh that is already connected: it moves no point and adds none.
WeldedSurface Weld(const PolygonSoup& soup);

} // namespace gyre::on_cpu
