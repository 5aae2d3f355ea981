#pragma once

#include "Toolkit/Fronts/Topology/Crossings.h"

namespace gyre::GYRE_BACKEND {

/// A segment in which the rebuilt front crosses the face between two cells of a region. It is directed as the
/// lower cell's loop is.
struct Chord {
  Vec3 middle;
  std::uint64_t lowerCell;
  std::uint64_t upperCell;
  Index from;
  Index to;
};

/// Contours the inner faces of a region, as marching squares does. The mesh must have been cut along the
/// grid's planes, so that it has a point wherever it crosses a grid edge. The chords end at some of those
/// points.
Buffer<Chord> DrawChords(const TriangleMeshView& mesh, const ComponentsView& components,
                         const GridCrossingsView& crossings, const GridRegion& region);

} // namespace gyre::GYRE_BACKEND
