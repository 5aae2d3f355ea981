#pragma once

#include "Mesh/Cells/CellStore.h"

namespace gyre::GYRE_BACKEND {

/// The work on one convex point set grows as the square of its points.
constexpr Index kMaxPointsOfSet = 2048;

/// For each listed cell: room for a face stream, which starts with one for a convex point set. Empty for the
/// others.
///
/// Fluent's readers drop the faces of polyhedra, which are seldom quite convex. Two hulls would then overlap.
/// So the points that two cells share are taken as their face, and only the rest is wrapped.
Lists<Index> FindFacesOfPointSets(const MeshView& unlinked);

} // namespace gyre::GYRE_BACKEND
