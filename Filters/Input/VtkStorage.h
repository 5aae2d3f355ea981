#pragma once

// Every use of VTK's cell storage that differs between versions.

#include "Runtime/Interface/gyre.h"

#include <vtkSmartPointer.h>

#include <functional>
#include <vector>

class vtkCellArray;
class vtkDataArray;
class vtkUnstructuredGrid;

namespace gyre {

/// Says how this VTK wants the cells of outputs.
void DescribeStorage(GyreHost& host);

/// Describes the grid's cell types, and the faces of its polyhedra.
void AddTypesAndFaces(vtkUnstructuredGrid* grid, std::vector<GyreArray>& arrays);

/// An output's array in a place, and the lists that its offsets there divide. Null where it has none.
using ArrayAt = std::function<vtkSmartPointer<vtkDataArray>(GyrePlace)>;
vtkSmartPointer<vtkCellArray> ListsAt(const ArrayAt& arrayAt, GyrePlace offsets);

void SetCells(const ArrayAt& arrayAt, vtkUnstructuredGrid* grid);

} // namespace gyre
