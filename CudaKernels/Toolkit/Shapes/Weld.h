#pragma once

#include "Core/Exec/Launch/LongTasks.h"
#include "Toolkit/Shapes/Text/Shapes.h"
#include "Toolkit/Spatial/WindingNumber.h"

namespace gyre::on_cpu {

/// A side of a triangle. Side k runs from corner k to the next.
struct HalfEdge {
  /// The lower point id in the upper half.
  std::uint64_t key;
  /// 3 * triangle + side.
  Index side;
  bool ascends;

  Index Low() const { return static_cast<Index>(key >> 32); }
  Index High() const { return static_cast<Index>(key & 0xffffffff); }
};

/// Triangles that share their points, none of them collapsed or repeated.
struct WeldedSurface {
  std::vector<Vec3> points;
  std::vector<TriangleIds> triangles;
  /// How often each came in either winding, and how much more often in its own than in the other.
  std::vector<Index> repeats;
  std::vector<Index> netRepeats;
  /// Sorted by key.
  std::vector<HalfEdge> halfEdges;

  Triangle CornersOf(const TriangleIds& ids) const {
    return {{points[ids[0]], points[ids[1]], points[ids[2]]}};
  }

  /// Removes the triangles whose repeats are 0, and lists the edges again.
  void Rebuild();

  /// Calls visit(uses) with the half edges of each edge.
  template <class Visit>
  void ForEachEdge(const Visit& visit) const {
    for (std::size_t first = 0, last = 0, edge = 0; first < halfEdges.size(); first = last) {
      while (last < halfEdges.size() && halfEdges[last].key == halfEdges[first].key) {
        ++last;
      }
      StopIfAbandoned(edge++);
      visit(Span<const HalfEdge>(&halfEdges[first], last - first));
    }
  }
};

/// Joins equal points, and those that nearly meet across a crack. Polygons are fanned as a cell's faces are.
WeldedSurface Weld(const PolygonSoup& soup);

} // namespace gyre::on_cpu
