#pragma once

#include "Core/Math/Box.h"
#include "Runtime/Data/Dataset.h"

/// Single points and cells of a dataset, for the few decisions that are taken on the host.
namespace gyre {

/// Throws Error where a rectilinear grid lacks the coordinate.
on_cpu::Vec3 PointAt(const Dataset& data, std::int64_t point);

/// The cells must have passed the checks of a mesh. A grid's corners come with the first axis fastest.
std::vector<std::int64_t> CornersOf(const Dataset& data, std::int64_t cell);

/// The box of its points.
on_cpu::Box BoundsOf(const Dataset& data);

} // namespace gyre
