#pragma once

#include "Core/Exec/Types.h"

namespace gyre {

enum class GradientMethod : std::uint8_t { GreenGauss, LeastSquares, FiniteVolume };

struct GradientScheme {
  GradientMethod method = GradientMethod::GreenGauss;
  Location resultLocation = Location::Points;
  /// For cell data: walls that carry the field give the values on the faces they cover.
  bool useBoundaryValues = true;
};

} // namespace gyre
