#pragma once

#include "Runtime/Input/VectorTables/VectorTable.h"

namespace gyre::tables {

/// The lines of a grid along one axis.
struct GridLines {
  /// They ascend.
  std::vector<double> at;
  /// 0 unless they are evenly spaced, or there is only one.
  double spacing = 0;

  /// kNone for a coordinate that is on none.
  Index Find(double coordinate) const;
};

struct Grid {
  std::array<GridLines, 3> axes;

  std::array<Index, 3> Size() const;
  bool IsImage() const;
};

/// A table on a grid.
struct GriddedRows {
  Grid grid;
  /// With x fastest. kNone for a node without a row.
  std::vector<Index> rowOfNode;
};

/// Finds the grid from the positions, in any order and with any missing. Nothing for scattered points. Throws
/// Error if a position has two vectors.
std::optional<GriddedRows> FindGrid(const VectorTable& table);

/// For a later frame. Throws Error for a position that is off the grid.
GriddedRows PlaceOnGrid(const VectorTable& table, const Grid& grid);

} // namespace gyre::tables
