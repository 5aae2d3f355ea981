#include "Input/Mesh/FaceLists.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Run.h"
#include "Input/ArrayColumns.h"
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

/// Values from 0 to below `bound`, and kNone for any other.
HostArray Narrowed(vtkDataArray* array, std::size_t bound) {
  HostArray values = NewArray(CheckedIndex(static_cast<double>(array->GetNumberOfTuples()), "face entries"),
                              ScalarType::Int32);
  HostColumn<Index> column;
  AppendIds(column, array, values.rows, bound, 0);
  RunChunks(values.rows, 8 * kChunk, [&](std::size_t first, std::size_t last) {
    column.Read(first, last - first, values.Values<Index>() + first);
  });
  return values;
}

class CheckedLists {
public:
  CheckedLists(IdLists lists, std::size_t idBound)
      : ids_(Narrowed(lists.ids, idBound)), offsets_(Narrowed(lists.offsets, ids_.rows + 1)) {}

  std::size_t Count() const { return std::max<std::size_t>(offsets_.rows, 1) - 1; }
  /// kNone where the offsets are broken.
  Index Size(std::size_t list) const {
    const Index* offsets = offsets_.Values<Index>() + list;
    return offsets[0] >= 0 && offsets[1] >= offsets[0] ? offsets[1] - offsets[0] : kNone;
  }
  const Index* Ids(std::size_t list) const { return ids_.Values<Index>() + offsets_.Values<Index>()[list]; }

private:
  HostArray ids_;
  HostArray offsets_;
};

std::int64_t StreamLength(const CheckedLists& ofCells, const CheckedLists& faces, std::size_t cell) {
  std::int64_t length = 0;
  for (Index i = 0; i < ofCells.Size(cell); ++i) {
    const Index face = ofCells.Ids(cell)[i];
    if (face == kNone || faces.Size(face) == kNone) {
      return 0;
    }
    length += 1 + faces.Size(face);
  }
  return length > 0 ? std::min<std::int64_t>(length, kMaxIndex) + 1 : 0;
}

vtkSmartPointer<vtkCellArray> CellArrayOf(const HostArray& offsets, const HostArray& ids) {
  vtkNew<vtkCellArray> lists;
  lists->SetData(ToVtkArray(offsets), ToVtkArray(ids));
  return lists;
}

} // namespace

FaceArrays ToFaceStream(IdLists ofCells, IdLists faces) {
  const ProfiledStep step("convert faces");
  const CheckedLists points(faces, kMaxIndex);
  const CheckedLists sides(ofCells, points.Count());
  std::vector<std::int64_t> ends(sides.Count() + 1);
  OnThreads(sides.Count(), [&](std::size_t cell) { ends[cell + 1] = StreamLength(sides, points, cell); });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());

  const HostArray starts = NewArray(sides.Count(), ScalarType::Int32);
  const HostArray stream =
      NewArray(CheckedIndex(static_cast<double>(ends.back()), "face entries"), ScalarType::Int32);
  OnThreads(sides.Count(), [&](std::size_t cell) {
    const bool hasFaces = ends[cell + 1] > ends[cell];
    starts.Values<Index>()[cell] = hasFaces ? static_cast<Index>(ends[cell]) : kNone;
    if (!hasFaces) {
      return;
    }
    Index* out = stream.Values<Index>() + ends[cell];
    *out++ = sides.Size(cell);
    std::for_each_n(sides.Ids(cell), sides.Size(cell), [&](Index face) {
      *out++ = points.Size(face);
      out = std::copy_n(points.Ids(face), points.Size(face), out);
    });
  });
  return {ToVtkArray(starts), ToVtkArray(stream)};
}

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
