#pragma once

#include "Mesh/DeviceMesh.h"
#include "Toolkit/Fronts/FrontMesh.h"
#include "Toolkit/Fronts/FrontSurface.h"

/// Loads a front onto the device, measures it, and delivers it to the host.
namespace gyre::GYRE_BACKEND {

/// Where a carried array lies among the point attributes.
struct AttributeColumns {
  Index first;
  int width;
  ScalarType resultType;
};

/// The first rank gets the whole front, whose point attributes end with `spare` labels of zero. Collective.
FrontMesh LoadFront(DeviceMesh& surface, const std::vector<CarriedField>& carried, Index spare,
                    Index maxTriangles, std::vector<AttributeColumns>& columns);

/// MeasureFront() and DeliverFront() need a compact mesh.
FrontMeasures MeasureFront(const TriangleMeshView& mesh);
/// Fills in everything but the curvatures.
FrontSurface DeliverFront(FrontMesh& front, const std::vector<AttributeColumns>& columns, ScalarType type);

} // namespace gyre::GYRE_BACKEND
