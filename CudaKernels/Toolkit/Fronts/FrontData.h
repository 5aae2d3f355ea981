#pragma once

#include "Mesh/DeviceMesh.h"
#include "Toolkit/Fronts/FrontMesh.h"
#include "Toolkit/Fronts/FrontSurface.h"

/// A front's way onto the device, and off it.
namespace gyre::GYRE_BACKEND {

/// Where a carried array lies among the riders.
struct AttributeColumns {
  Index first;
  int width;
  ScalarType resultType;
};

/// The riders end with `spare` labels of zero. Collective.
FrontMesh LoadFront(DeviceMesh& surface, const std::vector<CarriedField>& carried, Index spare,
                    std::vector<AttributeColumns>& columns);

/// These two need a mesh without gaps.
FrontMeasures MeasureFront(const TriangleMeshView& mesh);
/// All but the curvatures.
FrontSurface DeliverFront(FrontMesh& front, const std::vector<AttributeColumns>& columns, ScalarType type);

} // namespace gyre::GYRE_BACKEND
