#pragma once

#include "Analysis/InterfaceReconstruction/MaterialScan.h"
#include "Mesh/DeviceMesh.h"

namespace gyre::GYRE_BACKEND {

/// A MaterialScan on the device.
struct MixedCellsView {
  Span<const Index> labels;
  Span<const Index> cells;
  Span<const Index> offsets;
  Span<Portion> portions;

  GYRE_FN Span<Portion> PortionsOf(Index i) const {
    return portions.Slice(offsets[i], offsets[i + 1] - offsets[i]);
  }
};

/// Whether many cells' centroids cannot be theirs, as after a mesh was moved without them. Collective.
bool AreCentroidsMisplaced(const MeshView& mesh, const MixedCellsView& mixed);

/// Nested dissection (Ahn and Shashkov 2007). Puts each cell's portions in the order in which they are cut
/// off, and sets the cuts of all but the last. Collective.
void FindCuts(DeviceMesh& mesh, const MixedCellsView& mixed, const std::vector<Index>& materials,
              ReconstructionMethod method);

} // namespace gyre::GYRE_BACKEND
