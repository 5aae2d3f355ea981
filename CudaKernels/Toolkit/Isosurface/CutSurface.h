#pragma once

#include "Mesh/Fields/CarriedValues.h"

namespace gyre {

/// Bands between levels are counted in 16 bits.
constexpr std::size_t kMaxLevels = 65534;

struct CutOptions {
  /// Otherwise each cell gives its polygons whole.
  bool triangulates = true;
  bool wantsNormals = false;
  /// Gives the faces of the cells that are cut, in place of the cut.
  bool keepsWholeCells = false;
  ScalarType pointType = ScalarType::Float64;
  CarriedRequest carried;
  /// Polygons are triangulated and measured in single precision.
  bool isSingle = false;
};

/// A level set on the host: polygons in a solid, segments in a surface, and vertices on lines.
struct CutSurface {
  int dimension = 0;
  HostArray points;
  HostArray offsets;
  HostArray connectivity;
  /// Towards the lower values. Only polygons have them.
  HostArray normals;
  CarriedValues carried;
};

} // namespace gyre
