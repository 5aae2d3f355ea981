#pragma once

#include "Mesh/MeshView.h"

namespace gyre::GYRE_BACKEND {

/// Element.h links every corner of a polyhedron to every other, which is too much for one with hundreds. Such
/// a cell is instead linear finite elements on the tetrahedra between its faces' fans and a hub. The hub lies
/// midway between two opposite corners and has their mean value, so it needs no unknown, and only those two
/// are linked to all.

/// A conductance from one point to another, or where they are the same a volume.
struct ConeTerm {
  double value;
  Index from;
  Index to;
  std::int64_t cell;
};

struct ConeElements {
  Buffer<ConeTerm> terms;
  /// The terms from each point. Empty without any.
  Lists<Index> ofPoint;
  /// For each listed cell, 1 where it has terms. May be empty.
  Buffer<std::uint8_t> isCone;
};

/// For the large polyhedra whose faces can all be seen from the hub.
ConeElements MakeConeElements(const MeshView& mesh);

} // namespace gyre::GYRE_BACKEND
