#include "Input/Mesh/PolyhedronFaces.h"

#include "Core/Exec/Error.h"
#include "Input/ArrayColumns.h"
#include "Input/Mesh/VtkStorage.h"

namespace gyre {
namespace {

/// Where the array will start in the column. Throws Error where its end would be past the limit.
Index BaseFor(const HostColumn<Index>& column, vtkDataArray* array) {
  CheckedIndex(static_cast<double>(column.Rows() + array->GetNumberOfTuples()), "face entries");
  return static_cast<Index>(column.Rows());
}

void AddStream(const Block& block, vtkDataArray* starts, vtkDataArray* stream, MeshInput& input) {
  const vtkIdType located = std::min(starts->GetNumberOfTuples(), block.Count(Location::Cells));
  const vtkIdType length = stream->GetNumberOfTuples();
  if (located == 0 || length == 0) {
    return;
  }
  const Index base = BaseFor(input.faceStream, stream);
  input.faceStarts.AppendConstant(block.firstCell - input.faceStarts.Rows(), kNone);
  AppendIds(input.faceStarts, starts, located, length, base);
  AppendIds(input.faceStream, stream, length, kMaxIndex, 0);
  input.faceParts.push_back({block.firstCell, block.firstPoint,
                             static_cast<Index>(block.Count(Location::Points)),
                             static_cast<Index>(input.faceStream.Rows())});
}

void AddLists(const Block& block, const std::vector<vtkDataArray*>& arrays, FaceListInput& lists) {
  vtkDataArray* const cellOffsets = arrays[0];
  vtkDataArray* const faceIds = arrays[1];
  vtkDataArray* const faceOffsets = arrays[2];
  vtkDataArray* const pointIds = arrays[3];
  const vtkIdType cells = std::min(cellOffsets->GetNumberOfTuples() - 1, block.Count(Location::Cells));
  const vtkIdType faces = faceOffsets->GetNumberOfTuples() - 1;
  if (cells <= 0 || faces <= 0) {
    return;
  }
  lists.parts.push_back(
      {block.firstCell, static_cast<Index>(cells), BaseFor(lists.cellOffsets, cellOffsets)});
  const std::size_t faceIdCount = faceIds->GetNumberOfTuples();
  const std::size_t pointIdCount = pointIds->GetNumberOfTuples();
  AppendIds(lists.cellOffsets, cellOffsets, cells + 1, faceIdCount + 1, BaseFor(lists.faceIds, faceIds));
  AppendIds(lists.faceIds, faceIds, faceIdCount, faces, BaseFor(lists.faceOffsets, faceOffsets));
  AppendIds(lists.faceOffsets, faceOffsets, faces + 1, pointIdCount + 1, BaseFor(lists.pointIds, pointIds));
  AppendIds(lists.pointIds, pointIds, pointIdCount, block.Count(Location::Points), block.firstPoint);
}

} // namespace

void MarshalFaces(const std::vector<Block>& blocks, MeshInput& input) {
  for (const Block& block : blocks) {
    auto* grid = vtkUnstructuredGrid::SafeDownCast(block.geometry);
    const std::vector<vtkDataArray*> arrays =
        grid != nullptr ? StoredFacesOf(grid) : std::vector<vtkDataArray*>();
    if (arrays.size() == 2) {
      AddStream(block, arrays[0], arrays[1], input);
    } else if (!arrays.empty()) {
      AddLists(block, arrays, input.faceLists);
    }
  }
  if (!input.faceParts.empty()) {
    input.faceStarts.AppendConstant(input.shapes.Rows() - input.faceStarts.Rows(), kNone);
  }
}

} // namespace gyre
