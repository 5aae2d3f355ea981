#pragma once

#include "Runtime/Output/CarriedArrays.h"
#include "Toolkit/Fronts/FrontSurface.h"

namespace gyre {

bool IsCurvatureArray(const std::string& name);

/// Adds some rows of them under their public names. The mean curvature becomes the scalars where there are
/// none.
void AddCurvatureArrays(const CurvatureArrays& arrays, std::size_t firstRow, std::size_t rows,
                        bool hasScalars, Dataset& target);

void FillFront(const FrontSurface& front, const std::vector<CarriedArray>& carried, Dataset& output);

/// Only the first rank's table gets the rows.
void FillFrontTable(const std::vector<FrontMeasures>& rows, Dataset& table);

} // namespace gyre
