#include "Runtime/MeshIdentity.h"

#include "Core/Exec/Run.h"

#include <cstring>

namespace gyre {
namespace {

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

std::shared_ptr<ArrayHash> MeshIdentity::AddBytes(Part part, HostColumn<std::uint8_t> rows) {
  AddNumber(part, static_cast<double>(rows.Rows()));
  AddNumber(part, rows.Width());
  return arrays_[part].emplace_back(std::make_shared<ArrayHash>(std::move(rows)));
}

std::uint64_t MeshIdentity::Hash(Part part) const {
  const ProfiledStep step("fingerprint mesh");
  const Stopwatch watch;
  const std::uint64_t hash = ArrayHash::Finish(arrays_[part], numbers_[part]);
  Timings& times = Run::Current().Times();
  times.convert += watch.Seconds();
  times.moving += watch.Seconds();
  return hash;
}

std::uint64_t MeshIdentity::HashOfSizes() const {
  return ArrayHash::Finish({}, numbers_[kTopology]);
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
