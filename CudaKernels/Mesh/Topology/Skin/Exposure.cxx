#include "Mesh/Topology/Skin/Exposure.h"

#include "Mesh/Cells/RepeatedPoints.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// A face's hash is the product of its points' factors, modulo 2^64. They are odd, so no product loses a bit.
GYRE_FN Word FactorOf(Index point) {
  const Word mixed = (static_cast<Word>(point) + 1) * 0x9e3779b97f4a7c15;
  return (mixed ^ mixed >> 29) | 1;
}

/// For each corner of a tetrahedron, or below of a hexahedron, the XOR of the hashes of its three faces.
GYRE_FN void HashFacesAtCorners(const Word (&factors)[4], Word (&hashes)[4]) {
  const Word first = factors[0] * factors[1];
  const Word last = factors[2] * factors[3];
  const Word opposite[4] = {last * factors[1], last * factors[0], first * factors[3], first * factors[2]};
  GYRE_UNROLL
  for (int k = 0; k < 4; ++k) {
    hashes[k] = opposite[k ^ 1] ^ opposite[k ^ 2] ^ opposite[k ^ 3];
  }
}

GYRE_FN void HashFacesAtCorners(const Word (&factors)[8], Word (&hashes)[8]) {
  const Word bottom = factors[0] * factors[1] * factors[2] * factors[3];
  const Word top = factors[4] * factors[5] * factors[6] * factors[7];
  Word sides[4];
  GYRE_UNROLL
  for (int k = 0; k < 4; ++k) {
    sides[k] = (factors[k] * factors[k + 4]) * (factors[(k + 1) % 4] * factors[(k + 1) % 4 + 4]);
  }
  GYRE_UNROLL
  for (int k = 0; k < 8; ++k) {
    hashes[k] = (k < 4 ? bottom : top) ^ sides[k % 4] ^ sides[(k + 3) % 4];
  }
}

/// Toggles the hashes of all of a cell's faces, with one store for each corner. Returns false, and does
/// nothing, where the cell repeats a point.
template <int Corners>
GYRE_FN bool TryWholeCell(const Index* ids, OwnedRange ownedRange, Span<Word> parity) {
  if (HasRepeatedPoint<Corners>(ids)) {
    return false;
  }
  Word factors[Corners];
  GYRE_UNROLL
  for (int k = 0; k < Corners; ++k) {
    factors[k] = FactorOf(ids[k]);
  }
  Word hashes[Corners];
  HashFacesAtCorners(factors, hashes);
  GYRE_UNROLL
  for (int k = 0; k < Corners; ++k) {
    if (ownedRange.Owns(ids[k])) {
      OwnedRange::Toggle(parity[ids[k]], hashes[k]);
    }
  }
  return true;
}

GYRE_COLD_FN void ToggleEachFace(const MeshView& mesh, Index c, OwnedRange ownedRange, Span<Word> parity) {
  ForEachFace(mesh.CellAt(c), [&](int, const Face& face) {
    Word hash = 1;
    int distinct = 0;
    for (int i = 0; i < face.size; ++i) {
      if (IsDistinctInLoop(face, face.size, i)) {
        hash *= FactorOf(face[i]);
        ++distinct;
      }
    }
    for (int i = 0; i < face.size && distinct >= mesh.dimension; ++i) {
      if (IsDistinctInLoop(face, face.size, i) && ownedRange.Owns(face[i])) {
        OwnedRange::Toggle(parity[face[i]], hash);
      }
    }
  });
}

} // namespace

Buffer<std::uint8_t> MarkExposedPoints(const MeshView& mesh) {
  Buffer<Word> parityBuffer = Buffer<Word>::Zeros(mesh.listedPointCount);
  const Span<Word> parity = parityBuffer.Write();
  Scatter(
      "cancel inner faces", mesh.CellsToPoints(), GYRE_LAMBDA(Index c, OwnedRange ownedRange) {
        const Shape shape = mesh.ListedShapeOf(c);
        const Index* const ids = mesh.ListedPointsOf(c).Data();
        const bool isDone = !mesh.IsMesh(c) ||
                            (shape == Shape::Tetrahedron && TryWholeCell<4>(ids, ownedRange, parity)) ||
                            (shape == Shape::Hexahedron && TryWholeCell<8>(ids, ownedRange, parity));
        if (!isDone) {
          ToggleEachFace(mesh, c, ownedRange, parity);
        }
      });
  return Tabulate<std::uint8_t>(
      "mark exposed points", mesh.listedPointCount, GYRE_LAMBDA(Index p) { return parity[p] != 0; });
}

} // namespace gyre::GYRE_BACKEND
