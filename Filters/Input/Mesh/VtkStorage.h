#pragma once

// Every use of VTK's cell storage that differs between versions.

#include <vtkCellArray.h>
#include <vtkIdTypeArray.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

#include <vector>

namespace gyre {

/// From VTK 9.6 on this may be an implicit array, or null.
vtkDataArray* CellTypesOf(vtkUnstructuredGrid* grid);

/// The arrays in which the grid keeps its polyhedra's faces, or none. Up to ParaView 5.12 they are each
/// cell's start and the face stream; from 5.13 on, the four of a FaceListInput, in its order.
std::vector<vtkDataArray*> StoredFacesOf(vtkUnstructuredGrid* grid);

void SetCells(vtkUnstructuredGrid* grid, vtkUnsignedCharArray* types, vtkCellArray* cells,
              vtkIdTypeArray* faceStarts, vtkIdTypeArray* faceStream);

/// Takes wedges whose first triangle faces away from the second, and turns them where VTK wants the opposite.
void WindWedges(vtkUnstructuredGrid* grid);

} // namespace gyre
