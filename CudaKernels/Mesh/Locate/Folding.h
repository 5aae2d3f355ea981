#pragma once

#include "Mesh/Locate/MeshLocator.h"

/// A periodic or axisymmetric mesh is the fundamental domain of a larger one. Folding maps a point of that
/// larger domain into the mesh. These functions are collective.
namespace gyre::GYRE_BACKEND {

/// For each point, the transform that takes it into the mesh. It is arbitrary for a point in no image of the
/// mesh. Without `throughPairs`, periodic pairs are ignored and only a body of revolution is folded.
Buffer<Rigid> FoldIntoMesh(const MeshLocator& meshLocator, Span<const Vec3> points, bool throughPairs);

/// 1 for each point in a cell of some rank, or in an image of one. A point just outside, within the
/// tolerance, counts only if `isLenient`.
Buffer<std::uint8_t> FindInside(const MeshLocator& meshLocator, Span<const Vec3> points, bool isLenient);

} // namespace gyre::GYRE_BACKEND
