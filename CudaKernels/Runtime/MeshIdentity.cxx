#include "Runtime/MeshIdentity.h"

#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Run.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>

namespace gyre {
namespace {

struct Chunk {
  const HostColumn<std::uint8_t>* array;
  std::size_t firstRow;
  std::size_t rows;
};

std::uint64_t HashOf(const Chunk& chunk) {
  const std::size_t width = chunk.array->Width();
  if (const std::uint8_t* bytes = chunk.array->Direct()) {
    return XXH3_64bits(bytes + chunk.firstRow * width, chunk.rows * width);
  }
  std::vector<std::uint8_t> bytes(chunk.rows * width);
  chunk.array->Read(chunk.firstRow, chunk.rows, bytes.data());
  return XXH3_64bits(bytes.data(), bytes.size());
}

HostColumn<std::uint8_t> BytesOf(const HostColumn<Index>& ids) {
  HostColumn<std::uint8_t> bytes(sizeof(Index));
  bytes.Append(ids.Rows(), [&ids](std::size_t first, std::size_t rows, std::uint8_t* out) {
    ids.Read(first, rows, reinterpret_cast<Index*>(out));
  });
  return bytes;
}

} // namespace

void MeshIdentity::AddNumber(Part part, double number) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &number, sizeof(bits));
  numbers_[part].push_back(bits);
  stamps_.push_back(bits);
}

void MeshIdentity::AddBytes(Part part, HostColumn<std::uint8_t> rows) {
  AddNumber(part, static_cast<double>(rows.Rows()));
  AddNumber(part, rows.Width());
  arrays_.emplace_back(part, std::move(rows));
}

std::uint64_t MeshIdentity::Hash(Part part) const {
  const ProfiledStep step("fingerprint mesh");
  const Stopwatch watch;
  std::vector<Chunk> chunks;
  for (const auto& [partOfArray, array] : arrays_) {
    const std::size_t chunkRows = DivideRoundingUp(kMebibyte, array.Width());
    for (std::size_t first = 0; partOfArray == part && first < array.Rows(); first += chunkRows) {
      chunks.push_back({&array, first, std::min(chunkRows, array.Rows() - first)});
    }
  }
  std::vector<std::uint64_t> hashes(chunks.size());
  RunChunks(chunks.size(), 1, [&](std::size_t i, std::size_t) { hashes[i] = HashOf(chunks[i]); });
  hashes.insert(hashes.end(), numbers_[part].begin(), numbers_[part].end());
  Timings& times = Run::Current().Times();
  times.convert += watch.Seconds();
  times.moving += watch.Seconds();
  return XXH3_64bits(hashes.data(), hashes.size() * sizeof(std::uint64_t));
}

MeshFingerprint MeshIdentity::FingerprintLike(const MeshFingerprint& known) const {
  const auto unless = [&](Part part, std::uint64_t hash) { return isUnstamped_[part] ? Hash(part) : hash; };
  return {unless(kTopology, known.topology), unless(kGeometry, known.geometry),
          unless(kLabels, known.labels)};
}

std::uint64_t HashOfCells(const MeshInput& input) {
  MeshIdentity cells;
  cells.AddNumber(MeshIdentity::kTopology, input.pointCount);
  cells.AddBytes(MeshIdentity::kTopology, input.shapes);
  const FaceListInput& faces = input.faceLists;
  for (const HostColumn<Index>* ids :
       {&input.offsets, &input.connectivity, &input.faceStarts, &input.faceStream, &faces.cellOffsets,
        &faces.faceIds, &faces.faceOffsets, &faces.pointIds}) {
    cells.AddBytes(MeshIdentity::kTopology, BytesOf(*ids));
  }
  for (const GridBlock& grid : input.grids) {
    for (const Index points : grid.points) {
      cells.AddNumber(MeshIdentity::kTopology, points);
    }
  }
  return cells.Hash(MeshIdentity::kTopology);
}

} // namespace gyre
