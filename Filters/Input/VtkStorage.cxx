#include "Input/VtkStorage.h"

#include "Input/DescribedArrays.h"

#include <vtkCellArray.h>
#include <vtkIdTypeArray.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkVersionMacros.h>

namespace gyre {
namespace {

/// ParaView 5.12 has face streams and 5.13 has face lists, yet both report VTK 9.3. So the class is asked.
template <class Grid, class = void>
constexpr bool kHasFaceLists = false;
template <class Grid>
constexpr bool kHasFaceLists<Grid, std::void_t<decltype(std::declval<Grid>().GetPolyhedronFaces())>> = true;

template <class Grid>
void AddFaces(Grid* grid, std::vector<GyreArray>& arrays) {
  if constexpr (kHasFaceLists<Grid>) {
    AddLists(grid->GetPolyhedronFaceLocations(), GYRE_CELL_FACE_OFFSETS, arrays);
    AddLists(grid->GetPolyhedronFaces(), GYRE_FACE_OFFSETS, arrays);
  } else {
    AddArray(grid->GetFaceLocations(), GYRE_FACE_STARTS, arrays);
    AddArray(grid->GetFaces(), GYRE_FACE_STREAM, arrays);
  }
}

template <class Grid>
void SetCellsOf(const ArrayAt& arrayAt, Grid* grid) {
  const vtkSmartPointer<vtkUnsignedCharArray> types =
      vtkUnsignedCharArray::SafeDownCast(arrayAt(GYRE_CELL_TYPES));
  const vtkSmartPointer<vtkCellArray> cells = ListsAt(arrayAt, GYRE_CELL_OFFSETS);
  if constexpr (kHasFaceLists<Grid>) {
    grid->SetPolyhedralCells(types, cells, ListsAt(arrayAt, GYRE_CELL_FACE_OFFSETS),
                             ListsAt(arrayAt, GYRE_FACE_OFFSETS));
  } else {
    grid->SetCells(types, cells, vtkIdTypeArray::SafeDownCast(arrayAt(GYRE_FACE_STARTS)),
                   vtkIdTypeArray::SafeDownCast(arrayAt(GYRE_FACE_STREAM)));
  }
}

} // namespace

void DescribeStorage(GyreHost& host) {
  host.wants_face_lists = kHasFaceLists<vtkUnstructuredGrid> ? 1 : 0;
  host.wants_reversed_wedges = VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 7, 0) ? 1 : 0;
}

void AddTypesAndFaces(vtkUnstructuredGrid* grid, std::vector<GyreArray>& arrays) {
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 6, 0)
  AddArray(grid->GetCellTypes(), GYRE_CELL_TYPES, arrays);
#else
  AddArray(grid->GetCellTypesArray(), GYRE_CELL_TYPES, arrays);
#endif
  AddFaces(grid, arrays);
}

vtkSmartPointer<vtkCellArray> ListsAt(const ArrayAt& arrayAt, GyrePlace offsets) {
  const vtkSmartPointer<vtkDataArray> starts = arrayAt(offsets);
  if (starts == nullptr) {
    return nullptr;
  }
  vtkNew<vtkCellArray> lists;
  lists->SetData(starts, arrayAt(static_cast<GyrePlace>(offsets + 1)));
  return lists;
}

void SetCells(const ArrayAt& arrayAt, vtkUnstructuredGrid* grid) {
  SetCellsOf(arrayAt, grid);
}

} // namespace gyre
