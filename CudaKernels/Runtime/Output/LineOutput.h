#pragma once

#include "Analysis/Streamlines/Particles.h"
#include "Runtime/Output/CarriedArrays.h"

namespace gyre {

/// What the columns of traced lines are called.
struct LineNames {
  std::string velocity;
  std::vector<CarriedArray> carried;
  /// The input's active scalars, if it has any.
  std::string scalars;

  /// Whether the lines have an array of this name already.
  bool Has(const std::string& name, bool withVorticity) const;
};

/// Makes a cell of each passage of a line through the mesh: a polyline, or with `asVertices` a vertex.
void FillLines(const SeededLines& traced, const LineNames& names, bool asVertices, Dataset& output);

} // namespace gyre
