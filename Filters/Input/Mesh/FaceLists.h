#pragma once

// Polyhedra as ParaView keeps them from 5.13 on: a list of face ids for each cell, and of point ids for each
// face. Gyre's results, like earlier ParaViews, have one stream of both.

#include "Input/Mesh/VtkStorage.h"

namespace gyre {

struct FaceLists {
  vtkSmartPointer<vtkCellArray> ofCells;
  vtkSmartPointer<vtkCellArray> faces;
};

/// Takes Gyre's own output, so it checks nothing.
FaceLists ToFaceLists(vtkIdTypeArray* starts, vtkIdTypeArray* stream);

} // namespace gyre
