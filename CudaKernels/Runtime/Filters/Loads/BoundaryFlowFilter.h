#pragma once

#include "Runtime/Filters/Core/MeshFilter.h"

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

/// Adds a column to a table. Only the first rank's table gets the rows.
void AddColumn(const std::vector<double>& values, const std::string& name, Dataset& table,
               int components = 1);
void AddColumn(const Names& texts, const std::string& name, Dataset& table);

} // namespace gyre
