#pragma once

#include "Mesh/HostGrid.h"
#include "Runtime/Data/Dataset.h"

#include <array>

namespace gyre {

/// What a filter gives on one port. GyreData explains its members. Without blocks, the output is empty.
struct Output {
  GyreKeeps keeps = GYRE_KEEPS_NOTHING;
  std::vector<Dataset> blocks;
  std::optional<double> time;

  /// Makes the output one dataset.
  Dataset& Make(GyreKind kind) {
    blocks.assign(1, {kind});
    return blocks[0];
  }
};

/// How the front end's version of VTK stores cells.
struct CellStorage {
  bool hasFaceLists;
  bool reversesWedges;
};

/// An image along the axes, with this many points on each.
GyreLattice LatticeOf(const std::array<Index, 3>& points, const std::array<double, 3>& origin = {},
                      const std::array<double, 3>& spacing = {1, 1, 1});

/// Gives poly data these points, and vertices, polylines or polygons through them.
void SetGeometry(const HostArray& positions, const HostArray& offsets, const HostArray& connectivity,
                 int dimension, Dataset& output);

/// Turns the shape codes into cell types, and winds the wedges as the storage wants, both in place.
void FillGrid(const HostGrid& result, const CellStorage& storage, Dataset& grid);

} // namespace gyre
