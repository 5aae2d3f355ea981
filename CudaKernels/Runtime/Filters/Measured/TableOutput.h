#pragma once

#include "Runtime/Input/VectorTables/Grid.h"
#include "Runtime/Output/Output.h"

/// A table of vectors as a dataset.
namespace gyre {

GyreLattice LatticeOf(const tables::Grid& grid);

/// The part of the grid within an extent.
void FillGridded(const tables::VectorTable& table, const tables::GriddedRows& placed,
                 const std::int32_t* extent, ScalarType type, Output& output);

/// Throws Error past the limit of scattered points.
void FillScattered(const tables::VectorTable& table, ScalarType type, Output& output);

} // namespace gyre
