#pragma once

#include "FrontTracking/FrontMesh.h"
#include "FrontTracking/FrontTracking.h"
#include "Mesh/DeviceMesh.h"

/// A front's way onto the device, and off it.
namespace gyre::GYRE_BACKEND {

/// Where a carried array lies among the riders.
struct RiderColumns {
  Index first;
  int width;
  ScalarType resultType;
};

/// The riders end with `spare` labels of zero. Collective.
FrontMesh LoadFront(DeviceMesh& surface, const std::vector<CarriedField>& carried, Index spare,
                    std::vector<RiderColumns>& columns);

/// These two need a mesh without gaps.
FrontMeasures MeasureFront(const TriangleMeshView& mesh);
/// All but the curvatures.
FrontSurface DeliverFront(FrontMesh& front, const std::vector<RiderColumns>& columns, ScalarType type);

} // namespace gyre::GYRE_BACKEND
