#pragma once

#include "Mesh/Cells/Shape.h"
#include "Runtime/Data/Dataset.h"

#include <array>

namespace gyre {

/// The shape code for each VTK cell type.
const std::array<std::uint8_t, 256>& ShapeCodes();

/// Shape::Empty unless the dataset is an unstructured grid that has this cell.
Shape ShapeOfCell(const Dataset& data, std::int64_t cell);

/// The linear VTK cell type of a shape.
std::uint8_t CellTypeOf(Shape shape);

} // namespace gyre
