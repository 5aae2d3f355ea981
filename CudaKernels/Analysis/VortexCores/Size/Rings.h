#pragma once

#include "Mesh/DeviceMesh.h"
#include "Mesh/Fields/DeviceField.h"

namespace gyre::GYRE_BACKEND {

struct CoreSize {
  /// Where the mean swirl speed peaks; or the last ring that fits in the mesh, if it does not. 0 if none
  /// does.
  double radius;
  /// Around that ring, by the right hand about the axis.
  double circulation;
  /// 1 if the rings up to the peak and just beyond it lay whole in the mesh. Wide, so that there is no
  /// padding.
  std::int64_t isWhole;
};

/// Measures a vortex on rings about each chosen axis, in the plane through its origin. Any other axis gets
/// the size of the last chosen one before it. Each rank passes the axes of its own cores.
/// Collective.
Buffer<CoreSize> MeasureOnRings(DeviceMesh& mesh, FieldView<3> velocities, Span<const Axis> allAxes,
                                Span<const Index> chosen, bool isSheet);

/// Averages the sizes over one radius along each core, which damps noise. Where a core meets the boundary at
/// an angle its rings are cut, and the nearest whole ones stand in. `offsets` divides the points into cores.
Buffer<CoreSize> AverageAlongCores(Span<const CoreSize> sizes, Span<const Axis> axes,
                                   Span<const Index> offsets);

} // namespace gyre::GYRE_BACKEND
