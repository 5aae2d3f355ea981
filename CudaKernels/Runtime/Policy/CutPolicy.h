#pragma once

#include "Analysis/Contour/Contour.h"
#include "Analysis/Slice/Slice.h"
#include "Properties/Contour.h"
#include "Properties/Slice.h"
#include "Runtime/Input/FieldSelection.h"

/// The policy of GyreContour and GyreSlice.
namespace gyre {

/// ContourBy, as a choice of the kind of array that the quantity needs.
ArrayChoice ArrayFor(const ContourProperties& properties);
/// All but the types of the results, and what is carried.
ContourOptions OptionsFrom(const ContourProperties& properties, const FieldSelection& field);
/// The name of the array that holds a computed quantity. Empty for an array of the input.
std::string NameOf(ContourQuantity quantity);
/// Says why an isosurface is empty, if it is. Collective.
void WarnIfEmpty(const ContourResult& result, ContourQuantity quantity, const std::string& arrayName);

SliceShape ShapeFrom(const SliceProperties& properties);
/// The same for a slice.
void WarnIfEmpty(const CutSurface& slice);

} // namespace gyre
