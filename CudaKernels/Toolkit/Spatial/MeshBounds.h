#pragma once

#include "Core/Math/Box.h"
#include "Mesh/MeshView.h"

namespace gyre::GYRE_BACKEND {

/// The box around the finite points of all ranks. Collective.
inline Box BoundAllPoints(const MeshView& mesh) {
  const auto boxOf = GYRE_LAMBDA(Index p) {
    return Box::Around(mesh.Position(p));
  };
  return Ranks().AllReduce(Reduce("bound points", mesh.pointCount, Box(), boxOf, Plus()), Plus());
}

} // namespace gyre::GYRE_BACKEND
