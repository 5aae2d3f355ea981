#pragma once

#include "Analysis/VortexCores/Lines.h"
#include "Analysis/VortexCores/Size/Rings.h"

namespace gyre::GYRE_BACKEND {

/// Fills the result's arrays.
void DeliverCores(Span<const CorePoint> corePoints, const Cores& cores, Span<const Index> numbers,
                  ScalarType type, VortexCoreResult& result);

/// Fills the radius and the circulation, which in 2D is signed.
void DeliverSizes(Span<const CoreSize> sizes, Span<const Axis> axes, ScalarType type,
                  VortexCoreResult& result);

/// Finds the cells and interpolation weights of the cores' points, each on the rank that found it.
/// Collective.
SampledPlaces LocateCores(const DeviceMesh& mesh, const SheetView& sheet, Span<const Crossing> crossings,
                          Span<const CorePoint> corePoints, const Cores& cores);

} // namespace gyre::GYRE_BACKEND
