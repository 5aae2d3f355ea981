#pragma once

#include "Output/CarriedArrays.h"
#include "Toolkit/Fronts/FrontSurface.h"

class vtkPointData;
class vtkPolyData;
class vtkTable;

namespace gyre {

bool IsCurvatureArray(const std::string& name);

/// Adds some rows of them under their public names.
void AddCurvatureArrays(const CurvatureArrays& arrays, std::size_t firstRow, std::size_t rows,
                        vtkPointData* target);

void FillFront(const FrontSurface& front, const std::vector<CarriedArray>& carried, vtkPolyData* output);

/// Only the first rank's table gets the rows.
void FillFrontTable(const std::vector<FrontMeasures>& rows, vtkTable* table);

} // namespace gyre
