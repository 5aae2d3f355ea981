#include "Runtime/Input/Mesh/PolyhedronFaces.h"

#include "Core/Exec/Error.h"
#include "Runtime/Input/Mesh/ArrayIdentity.h"

namespace gyre {
namespace {

/// Where the array will start in the column. Throws Error where its end would be past the limit.
Index BaseFor(const HostColumn<Index>& column, const Array& array) {
  CheckedIndex(static_cast<double>(column.Rows() + array.rows), "face entries");
  return static_cast<Index>(column.Rows());
}

void AddStream(const Block& block, const Array& starts, const Array& stream, MeshInput& input,
               MeshIdentity& identity) {
  const std::int64_t located = std::min(starts.rows, block.Count(Location::Cells));
  const std::int64_t length = stream.rows;
  if (located == 0 || length == 0) {
    return;
  }
  const Index base = BaseFor(input.faceStream, stream);
  input.faceStarts.AppendConstant(block.firstCell - input.faceStarts.Rows(), kNone);
  AppendIdentifiedIds(identity, input.faceStarts, starts, located, length, base);
  AppendIdentifiedIds(identity, input.faceStream, stream, length, kMaxIndex, 0);
  input.faceParts.push_back({block.firstCell, block.firstPoint,
                             static_cast<Index>(block.Count(Location::Points)),
                             static_cast<Index>(input.faceStream.Rows())});
}

void AddLists(const Block& block, FaceListInput& lists, MeshIdentity& identity) {
  const Array& cellOffsets = *block.data->Find(GYRE_CELL_FACE_OFFSETS);
  const Array& faceIds = *block.data->Find(GYRE_CELL_FACES);
  const Array& faceOffsets = *block.data->Find(GYRE_FACE_OFFSETS);
  const Array& pointIds = *block.data->Find(GYRE_FACE_POINTS);
  const std::int64_t cells = std::min(cellOffsets.rows - 1, block.Count(Location::Cells));
  const std::int64_t faces = faceOffsets.rows - 1;
  if (cells <= 0 || faces <= 0) {
    return;
  }
  lists.parts.push_back(
      {block.firstCell, static_cast<Index>(cells), BaseFor(lists.cellOffsets, cellOffsets)});
  const std::size_t faceIdCount = faceIds.rows;
  const std::size_t pointIdCount = pointIds.rows;
  AppendIdentifiedIds(identity, lists.cellOffsets, cellOffsets, cells + 1, faceIdCount + 1,
                      BaseFor(lists.faceIds, faceIds));
  AppendIdentifiedIds(identity, lists.faceIds, faceIds, faceIdCount, faces,
                      BaseFor(lists.faceOffsets, faceOffsets));
  AppendIdentifiedIds(identity, lists.faceOffsets, faceOffsets, faces + 1, pointIdCount + 1,
                      BaseFor(lists.pointIds, pointIds));
  AppendIdentifiedIds(identity, lists.pointIds, pointIds, pointIdCount, block.Count(Location::Points),
                      block.firstPoint);
}

} // namespace

void MarshalFaces(const std::vector<Block>& blocks, MeshInput& input, MeshIdentity& identity) {
  for (const Block& block : blocks) {
    // It tells whose faces follow.
    identity.AddNumber(MeshIdentity::kTopology, block.firstCell);
    const auto has = [&](GyrePlace place) { return block.data->Find(place) != nullptr; };
    if (has(GYRE_FACE_STARTS) && has(GYRE_FACE_STREAM)) {
      AddStream(block, *block.data->Find(GYRE_FACE_STARTS), *block.data->Find(GYRE_FACE_STREAM), input,
                identity);
    } else if (has(GYRE_CELL_FACE_OFFSETS) && has(GYRE_CELL_FACES) && has(GYRE_FACE_OFFSETS) &&
               has(GYRE_FACE_POINTS)) {
      AddLists(block, input.faceLists, identity);
    }
  }
  if (!input.faceParts.empty() && !input.faceLists.parts.empty()) {
    throw Error("Some blocks store their polyhedra as a stream, and others as lists. Use one of the two.");
  }
  if (!input.faceParts.empty()) {
    input.faceStarts.AppendConstant(input.shapes.Rows() - input.faceStarts.Rows(), kNone);
  }
}

} // namespace gyre
