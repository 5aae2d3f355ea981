#pragma once

#include "Mesh/Cells/Shape.h"

#include <array>

namespace gyre {

/// The shape code for each VTK cell type.
const std::array<std::uint8_t, 256>& ShapeCodes();

/// The linear VTK cell type of a shape.
std::uint8_t CellTypeOf(Shape shape);

} // namespace gyre
