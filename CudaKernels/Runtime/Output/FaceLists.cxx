#include "Runtime/Output/FaceLists.h"

#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Run.h"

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

} // namespace

void PutFaceLists(const HostArray& starts, const HostArray& stream, Dataset& grid) {
  const ProfiledStep step("convert faces");
  const std::size_t cellCount = starts.rows;
  const auto forEachFace = [&](std::size_t cell, const auto& visit) {
    if (const std::int64_t start = starts.Values<std::int64_t>()[cell]; start >= 0) {
      const std::int64_t* at = stream.Values<std::int64_t>() + start;
      for (std::int64_t faces = *at++; faces > 0; --faces, at += 1 + *at) {
        visit(at + 1, *at);
      }
    }
  };
  const Array cellOffsets =
      Array::Allocate({}, GYRE_CELL_FACE_OFFSETS, GYRE_ID, static_cast<std::int64_t>(cellCount) + 1);
  auto* firstFace = cellOffsets.Writable<std::int64_t>();
  std::vector<std::int64_t> firstId(cellCount + 1);
  firstFace[0] = 0;
  OnThreads(cellCount, [&](std::size_t cell) {
    firstFace[cell + 1] = 0;
    forEachFace(cell, [&](const std::int64_t* /*ids*/, std::int64_t size) {
      firstFace[cell + 1] += 1;
      firstId[cell + 1] += size;
    });
  });
  std::partial_sum(firstFace, firstFace + cellCount + 1, firstFace);
  std::partial_sum(firstId.begin(), firstId.end(), firstId.begin());

  const Array faceIds = Array::Allocate({}, GYRE_CELL_FACES, GYRE_ID, firstFace[cellCount]);
  const Array faceOffsets = Array::Allocate({}, GYRE_FACE_OFFSETS, GYRE_ID, faceIds.rows + 1);
  const Array pointIds = Array::Allocate({}, GYRE_FACE_POINTS, GYRE_ID, firstId.back());
  faceOffsets.Writable<std::int64_t>()[faceIds.rows] = firstId.back();
  OnThreads(cellCount, [&](std::size_t cell) {
    std::int64_t face = firstFace[cell];
    std::int64_t offset = firstId[cell];
    forEachFace(cell, [&](const std::int64_t* ids, std::int64_t size) {
      faceIds.Writable<std::int64_t>()[face] = face;
      faceOffsets.Writable<std::int64_t>()[face++] = offset;
      std::copy_n(ids, size, pointIds.Writable<std::int64_t>() + offset);
      offset += size;
    });
  });
  grid.arrays.insert(grid.arrays.end(), {cellOffsets, faceIds, faceOffsets, pointIds});
}

} // namespace gyre
