#pragma once

#include "Analysis/Resample/Resample.h"
#include "Mesh/Locate/Single/SplitMesh.h"

#include <optional>

namespace gyre::GYRE_BACKEND {

/// The locator's walker for tetrahedra, less the tables that only a walk needs.
inline SolidWalker<true> TetrahedraOf(const DeviceMesh& mesh) {
  return {{{mesh.UnlinkedView(), {}, {}, {}, nullptr}}};
}

/// LocatePoints() for a lattice in small tetrahedra. Each cell claims the points in its own box, which costs
/// less than building the BVH and the adjacency. It gives nothing for any other mesh. `split` is null for
/// double precision.
std::optional<Buffer<CellLocation>> RasterizeTetrahedra(DeviceMesh& mesh, const SplitMesh* split,
                                                        const SampleLattice& lattice);

} // namespace gyre::GYRE_BACKEND
