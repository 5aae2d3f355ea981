#pragma once

#include "Core/Math/SplitPoint.h"
#include "Toolkit/Isosurface/CutSurface.h"
#include "Toolkit/Isosurface/Loops.h"

namespace gyre::GYRE_BACKEND {

struct EdgeVertex {
  Crossing edge;
  /// As LevelField::ShareOf().
  double share;
};

/// Loops as cells that share their vertices. After the vertices on edges come the hubs: each is the mean of a
/// loop's vertices, and its triangles fan out from there.
struct WeldedLoops {
  Buffer<EdgeVertex> vertices;
  /// Of the vertices on edges.
  Buffer<Vec3> positions;
  /// For single precision: the same in a unit that suits floats, and from another origin.
  Buffer<SplitPoint> splitPositions;
  double splitUnit = 1;
  /// The loops around each of those.
  Lists<Index> loopsOfVertex;
  /// A loop that has collapsed has none.
  Lists<Index> verticesOfLoop;
  Buffer<Index> loopOfHub;
  Lists<Index> cells;
  Buffer<Index> loopOfCell;

  Index PointCount() const { return vertices.Count() + loopOfHub.Count(); }
};

/// Crossings of one edge become one vertex. So do all those at a node that lies on the level, unless sheets
/// of the surface would then touch along an edge. `dimension` is that of the loops.
WeldedLoops WeldLoops(const ConformingView& nodes, RowMap inputPoint, const LevelField& field,
                      const Loops& loops, int dimension, const CutOptions& options);

} // namespace gyre::GYRE_BACKEND
