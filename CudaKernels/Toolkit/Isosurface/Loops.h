#pragma once

#include "Toolkit/Isosurface/ConformingMesh.h"

/// Isosurfaces in arbitrary polyhedra, by polygon tracing (Bloomenthal 1988). Each face joins the crossings
/// on its edges in pairs, by a rule that only the face enters, so its two cells agree. A cell's segments then
/// close into loops. On tetrahedra this is marching tetrahedra.
namespace gyre::GYRE_BACKEND {

/// An edge between a node at or above a level and one below it. With equal ends, it is that node itself.
struct Crossing {
  Index above;
  Index below;

  GYRE_FN std::uint64_t Key() const { return Address{above, below}.Key(); }
  GYRE_FN bool IsNode() const { return above == below; }
};

/// A polygon, whose normal points to the lower values. In a surface it is a segment, and on a line one point.
struct Loop {
  Index cell;
  Index level;
  /// Its stretch of Loops::crossings.
  Index first;
  Index size;
  /// 1 if its cell has a face with several segments. Wide, so that there is no padding.
  Index hasAmbiguousFace;
};

struct Loops {
  /// By level, and then in the input's order of cells.
  Buffer<Loop> all;
  Buffer<Crossing> crossings;
};

/// A value at each node, and the levels at which to cut it, ascending.
struct LevelField {
  Span<const double> values;
  Span<const double> levels;

  /// How far along the edge the level lies, from its upper end.
  GYRE_FN double ShareOf(Crossing edge, Index level) const {
    return edge.IsNode() ? 0
                         : (values[edge.above] - levels[level]) / (values[edge.above] - values[edge.below]);
  }
};

GYRE_FN Vec3 PositionOn(const ConformingView& nodes, Crossing edge, double share) {
  const Vec3 start = nodes.Position(edge.above);
  return start + (nodes.Position(edge.below) - start) * share;
}

/// A node counts as above level i from thresholds[i] on. Cells with a value that is not finite are left out.
/// With `keepsWholeCells`, the loops are the outlines of the cells that are cut.
Loops TraceLoops(const ConformingView& nodes, RowMap inputCell, const LevelField& field,
                 Span<const double> thresholds, bool keepsWholeCells);

} // namespace gyre::GYRE_BACKEND
