#include "Input/Mesh/FaceLists.h"

#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Run.h"
#include "Output/ResultArrays.h"

#include <numeric>

namespace gyre {
namespace {

constexpr std::size_t kChunk = 16384;

template <class Body>
void OnThreads(std::size_t count, const Body& body) {
  RunChunks(count, kChunk, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      body(i);
    }
  });
}

HostArray NewArray(std::size_t count, ScalarType type) {
  return {std::shared_ptr<void>(AllocateHost(count * SizeOf(type)), FreeHost), type, count, 1};
}

vtkSmartPointer<vtkCellArray> CellArrayOf(const HostArray& offsets, const HostArray& ids) {
  vtkNew<vtkCellArray> lists;
  lists->SetData(ToVtkArray(offsets), ToVtkArray(ids));
  return lists;
}

} // namespace

FaceLists ToFaceLists(vtkIdTypeArray* starts, vtkIdTypeArray* stream) {
  const ProfiledStep step("convert faces");
  const std::size_t cellCount = starts->GetNumberOfValues();
  const auto forEachFace = [&](std::size_t cell, const auto& visit) {
    if (const vtkIdType start = starts->GetValue(static_cast<vtkIdType>(cell)); start >= 0) {
      const vtkIdType* at = stream->GetPointer(start);
      for (vtkIdType faces = *at++; faces > 0; --faces, at += 1 + *at) {
        visit(at + 1, *at);
      }
    }
  };
  const HostArray cellOffsets = NewArray(cellCount + 1, ScalarType::Int64);
  auto* firstFace = cellOffsets.Values<vtkIdType>();
  std::vector<vtkIdType> firstId(cellCount + 1);
  firstFace[0] = 0;
  OnThreads(cellCount, [&](std::size_t cell) {
    firstFace[cell + 1] = 0;
    forEachFace(cell, [&](const vtkIdType* /*ids*/, vtkIdType size) {
      firstFace[cell + 1] += 1;
      firstId[cell + 1] += size;
    });
  });
  std::partial_sum(firstFace, firstFace + cellCount + 1, firstFace);
  std::partial_sum(firstId.begin(), firstId.end(), firstId.begin());

  const HostArray faceIds = NewArray(firstFace[cellCount], ScalarType::Int64);
  const HostArray faceOffsets = NewArray(faceIds.rows + 1, ScalarType::Int64);
  const HostArray pointIds = NewArray(firstId.back(), ScalarType::Int64);
  faceOffsets.Values<vtkIdType>()[faceIds.rows] = firstId.back();
  OnThreads(cellCount, [&](std::size_t cell) {
    vtkIdType face = firstFace[cell];
    vtkIdType offset = firstId[cell];
    forEachFace(cell, [&](const vtkIdType* ids, vtkIdType size) {
      faceIds.Values<vtkIdType>()[face] = face;
      faceOffsets.Values<vtkIdType>()[face++] = offset;
      std::copy_n(ids, size, pointIds.Values<vtkIdType>() + offset);
      offset += size;
    });
  });
  return {CellArrayOf(cellOffsets, faceIds), CellArrayOf(faceOffsets, pointIds)};
}

} // namespace gyre
