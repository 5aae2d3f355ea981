#include "Input/Mesh/VtkStorage.h"

#include "Core/Exec/Launch/HostThreads.h"
#include "Input/Mesh/FaceLists.h"

#include <vtkVersionMacros.h>

#include <type_traits>

namespace gyre {
namespace {

/// ParaView 5.12 has face streams and 5.13 has face lists, yet both report VTK 9.3. So the class is asked.
template <class Grid, class = void>
constexpr bool kHasFaceLists = false;
template <class Grid>
constexpr bool kHasFaceLists<Grid, std::void_t<decltype(std::declval<Grid>().GetPolyhedronFaces())>> = true;

template <class Grid>
std::vector<vtkDataArray*> StoredFaces(Grid* grid) {
  if constexpr (kHasFaceLists<Grid>) {
    vtkCellArray* ofCells = grid->GetPolyhedronFaceLocations();
    vtkCellArray* faces = grid->GetPolyhedronFaces();
    if (ofCells != nullptr && faces != nullptr) {
      return {ofCells->GetOffsetsArray(), ofCells->GetConnectivityArray(), faces->GetOffsetsArray(),
              faces->GetConnectivityArray()};
    }
  } else if (grid->GetFaceLocations() != nullptr && grid->GetFaces() != nullptr) {
    return {grid->GetFaceLocations(), grid->GetFaces()};
  }
  return {};
}

template <class Grid>
void SetCellsOf(Grid* grid, vtkUnsignedCharArray* types, vtkCellArray* cells, vtkIdTypeArray* faceStarts,
                vtkIdTypeArray* faceStream) {
  if constexpr (kHasFaceLists<Grid>) {
    const FaceLists lists = faceStarts != nullptr ? ToFaceLists(faceStarts, faceStream) : FaceLists();
    grid->SetPolyhedralCells(types, cells, lists.ofCells, lists.faces);
  } else {
    grid->SetCells(types, cells, faceStarts, faceStream);
  }
}

} // namespace

vtkDataArray* CellTypesOf(vtkUnstructuredGrid* grid) {
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 6, 0)
  return grid->GetCellTypes();
#else
  return grid->GetCellTypesArray();
#endif
}

std::vector<vtkDataArray*> StoredFacesOf(vtkUnstructuredGrid* grid) {
  return StoredFaces(grid);
}

void SetCells(vtkUnstructuredGrid* grid, vtkUnsignedCharArray* types, vtkCellArray* cells,
              vtkIdTypeArray* faceStarts, vtkIdTypeArray* faceStream) {
  SetCellsOf(grid, types, cells, faceStarts, faceStream);
}

void WindWedges([[maybe_unused]] vtkUnstructuredGrid* grid) {
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 7, 0)
  vtkCellArray* cells = grid->GetCells();
  RunChunks(grid->GetNumberOfCells(), 65536, [&](std::size_t first, std::size_t last) {
    vtkNew<vtkIdList> ids;
    for (auto cell = static_cast<vtkIdType>(first); cell < static_cast<vtkIdType>(last); ++cell) {
      if (grid->GetCellType(cell) == VTK_WEDGE) {
        cells->GetCellAtId(cell, ids);
        const vtkIdType* id = ids->GetPointer(0);
        cells->ReplaceCellAtId(cell, {id[0], id[2], id[1], id[3], id[5], id[4]});
      }
    }
  });
#endif
}

} // namespace gyre
