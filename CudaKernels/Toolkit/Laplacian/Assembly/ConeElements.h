#pragma once

#include "Mesh/MeshView.h"

namespace gyre::GYRE_BACKEND {

/// Element.h links every corner of a polyhedron to every other, which is too dense for one with hundreds.
/// Such a cell instead takes linear finite elements on the tetrahedra between its faces' triangle fans and an
/// apex. The apex lies midway between two opposite corners and has their mean value, so it needs no unknown,
/// and only those two corners are linked to all.

/// A conductance from one point to another, or a control volume if the two are the same.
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

/// Assembles the large polyhedra that are star-shaped about their apex.
ConeElements MakeConeElements(const MeshView& mesh);

} // namespace gyre::GYRE_BACKEND
