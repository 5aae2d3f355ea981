#pragma once

#include "Mesh/Locate/Single/SplitMesh.h"

namespace gyre::GYRE_BACKEND {

/// How well a cell holds a point, as Found::Beats() compares it.
struct Fit {
  double miss;
  double cellLength;
};

/// Finds the cell of this rank at each point, and moves a point that lies just outside into it. `fits` may be
/// empty, and is otherwise filled.
Buffer<CellLocation> LocatePoints(const DeviceMesh& mesh, const MeshLocator& locator, const SplitMesh* split,
                                  Span<Vec3> points, double tolerance, Span<Fit> fits);

} // namespace gyre::GYRE_BACKEND
