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

/// As MeshInput lays them out; both null without polyhedra.
struct FaceArrays {
  vtkSmartPointer<vtkDataArray> starts;
  vtkSmartPointer<vtkDataArray> stream;
};

/// The arrays in which the grid itself keeps its polyhedra's faces.
std::vector<vtkDataArray*> StoredFacesOf(vtkUnstructuredGrid* grid);

/// From ParaView 5.13 on this reads and converts all faces.
FaceArrays FacesOf(vtkUnstructuredGrid* grid);

void SetCells(vtkUnstructuredGrid* grid, vtkUnsignedCharArray* types, vtkCellArray* cells,
              vtkIdTypeArray* faceStarts, vtkIdTypeArray* faceStream);

/// Takes wedges whose first triangle faces away from the second, and turns them where VTK wants the opposite.
void WindWedges(vtkUnstructuredGrid* grid);

} // namespace gyre
