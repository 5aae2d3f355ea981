#pragma once

#include "Mesh/Locate/MeshLocator.h"

/// A periodic or axisymmetric mesh stands for more than itself. Folding takes a point from that whole into
/// it. All of this is collective.
namespace gyre::GYRE_BACKEND {

/// For each point, the transform that takes it into the mesh; any, for one that lies in no copy of it.
/// Without `throughPairs` only a body of revolution is folded.
Buffer<Rigid> FoldIntoMesh(const MeshLocator& meshLocator, Span<const Vec3> points, bool throughPairs);

/// 1 for each point that some rank's cells hold, or a copy of them. One that lies just outside does not count
/// unless `isLenient`.
Buffer<std::uint8_t> FindInside(const MeshLocator& meshLocator, Span<const Vec3> points, bool isLenient);

} // namespace gyre::GYRE_BACKEND
