#pragma once

#include "Runtime/Filters/Core/MeshFilter.h"
#include "Runtime/Output/Columns.h"

namespace gyre {

/// The base of the filters that integrate a flow over patches.
class BoundaryFlowFilter : public MeshFilter {
protected:
  explicit BoundaryFlowFilter(MeshFilterProperties& properties) : MeshFilter(properties) {}

  /// PrepareMesh() for a 2D or 3D mesh. Of a case it takes the cell array, from which the reader's point
  /// array is interpolated. Collective.
  MeshWork PrepareFlow(Pipeline& pipeline, ArrayChoice velocity);

  /// Passes the warnings on, and holds the files so that the next update need not read them again.
  void Conclude(BoundaryFindings findings);

private:
  std::vector<std::shared_ptr<const void>> heldFiles_;
};

} // namespace gyre
