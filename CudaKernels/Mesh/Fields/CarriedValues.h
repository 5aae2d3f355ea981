#pragma once

#include "Core/Exec/Memory/HostMemory.h"
#include "Mesh/MeshInput.h"

namespace gyre {

/// What a filter that samples the mesh takes along from the input. Reals at points are interpolated on the
/// device. Labels and cell values are only copied, which the host does in their own type.
struct CarriedRequest {
  std::vector<CarriedField> fields;
  bool wantsNearestPoints = false;
  bool wantsCells = false;
};

struct CarriedValues {
  std::vector<HostArray> fields;
  /// Pairs of Int32: a rank, and a row of its input. Both are kNone where there is nothing to copy.
  HostArray nearestPoints;
  HostArray cells;
};

} // namespace gyre
