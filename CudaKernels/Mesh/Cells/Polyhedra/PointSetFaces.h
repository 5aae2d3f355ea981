#pragma once

#include "Mesh/Cells/CellStore.h"

namespace gyre::GYRE_BACKEND {

/// The work on one convex point set grows as the square of its points.
constexpr Index kMaxPointsOfSet = 2048;

/// For each listed cell, a list that starts with the face stream of a convex point set, and is empty for
/// other cells. Fluent's readers drop the faces of polyhedra, which are seldom quite convex, so two convex
/// hulls would overlap. Therefore the points that two cells share are taken as their face, and only the rest
/// is gift-wrapped.
Lists<Index> FindFacesOfPointSets(const MeshView& unlinked);

} // namespace gyre::GYRE_BACKEND
