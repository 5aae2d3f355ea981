#pragma once

// Polyhedra as ParaView keeps them from 5.13 on: a list of face ids for each cell, and of point ids for each
// face. Gyre's kernels, like earlier ParaViews, have one stream of both.

#include "Input/Mesh/VtkStorage.h"

namespace gyre {

struct FaceLists {
  vtkSmartPointer<vtkCellArray> ofCells;
  vtkSmartPointer<vtkCellArray> faces;
};

/// The two arrays of a vtkCellArray.
struct IdLists {
  vtkDataArray* offsets;
  vtkDataArray* ids;
};

/// A cell gets no start where it has no faces, or its lists are broken.
FaceArrays ToFaceStream(IdLists ofCells, IdLists faces);

/// Takes Gyre's own output, so it checks nothing.
FaceLists ToFaceLists(vtkIdTypeArray* starts, vtkIdTypeArray* stream);

} // namespace gyre
