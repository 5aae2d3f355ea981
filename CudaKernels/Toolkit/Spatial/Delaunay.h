#pragma once

#include "Core/Exec/Types.h"

#include <array>
#include <vector>

namespace gyre {

/// Triangles or tetrahedra, as their corners in a row.
struct Simplices {
  /// 3 or 4; 0 where the points lie on a line.
  int corners = 0;
  std::vector<Index> ids;
};

/// The Delaunay mesh of finite points: triangles if they lie in a plane, and otherwise tetrahedra. Cells that
/// span a gap among the points, such as a body or a bay, are left out. Of points that all but coincide, one
/// is used.
Simplices MeshScatteredPoints(const std::vector<std::array<double, 3>>& points);

} // namespace gyre
