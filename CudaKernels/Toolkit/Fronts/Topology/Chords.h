#pragma once

#include "Toolkit/Fronts/Topology/Crossings.h"

namespace gyre::GYRE_BACKEND {

/// Where the rebuilt front crosses the face between two cells of a region. It runs as the lower cell's loop
/// does.
struct Chord {
  Vec3 middle;
  std::uint64_t lowerCell;
  std::uint64_t upperCell;
  Index from;
  Index to;
};

/// The mesh must have been cut along the grid's planes, so that it has a point wherever it crosses an edge.
/// The chords end at some of those.
Buffer<Chord> DrawChords(const TriangleMeshView& mesh, const ComponentsView& pieces,
                         const GridCrossingsView& crossings, const GridRegion& region);

} // namespace gyre::GYRE_BACKEND
