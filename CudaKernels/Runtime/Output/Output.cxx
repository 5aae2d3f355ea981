#include "Runtime/Output/Output.h"

#include "Core/Exec/Launch/HostThreads.h"
#include "Runtime/Input/Mesh/CellTypes.h"
#include "Runtime/Output/FaceLists.h"

#include <algorithm>

namespace gyre {

GyreLattice LatticeOf(const std::array<Index, 3>& points, const std::array<double, 3>& origin,
                      const std::array<double, 3>& spacing) {
  GyreLattice lattice = kEmptyLattice;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    lattice.extent[2 * axis + 1] = points[axis] - 1;
    lattice.origin[axis] = origin[axis];
    lattice.spacing[axis] = spacing[axis];
  }
  return lattice;
}

void SetGeometry(const HostArray& positions, const HostArray& offsets, const HostArray& connectivity,
                 int dimension, Dataset& output) {
  output.Put(Array::Of(positions, {}, GYRE_POINTS));
  output.Put(Array::Of(offsets, {}, kPolyDataOffsets[dimension]));
  output.Put(Array::Of(connectivity, {}, IdsAfter(kPolyDataOffsets[dimension])));
}

namespace {

/// Takes wedges whose first triangle faces away from the second, and turns them over in place.
void ReverseWedges(const HostGrid& result) {
  RunChunks(result.shapes.rows, 65536, [&](std::size_t first, std::size_t last) {
    for (std::size_t cell = first; cell < last; ++cell) {
      if (ShapeOfCode(result.shapes.Values<std::uint8_t>()[cell]) == Shape::Wedge) {
        std::int64_t* ids =
            result.connectivity.Values<std::int64_t>() + result.offsets.Values<std::int64_t>()[cell];
        std::swap(ids[1], ids[2]);
        std::swap(ids[4], ids[5]);
      }
    }
  });
}

} // namespace

void FillGrid(const HostGrid& result, const CellStorage& storage, Dataset& grid) {
  if (storage.reversesWedges) {
    ReverseWedges(result);
  }
  auto* codes = result.shapes.Values<std::uint8_t>();
  RunChunks(result.shapes.rows, 65536, [codes](std::size_t first, std::size_t last) {
    std::transform(codes + first, codes + last, codes + first,
                   [](std::uint8_t code) { return CellTypeOf(ShapeOfCode(code)); });
  });
  grid.Put(Array::Of(result.points, {}, GYRE_POINTS));
  grid.Put(Array::Of(result.shapes, {}, GYRE_CELL_TYPES));
  grid.Put(Array::Of(result.offsets, {}, GYRE_CELL_OFFSETS));
  grid.Put(Array::Of(result.connectivity, {}, GYRE_CELL_POINTS));
  if (result.faceStarts && storage.hasFaceLists) {
    PutFaceLists(result.faceStarts, result.faceStream, grid);
  } else if (result.faceStarts) {
    grid.Put(Array::Of(result.faceStarts, {}, GYRE_FACE_STARTS));
    grid.Put(Array::Of(result.faceStream, {}, GYRE_FACE_STREAM));
  }
}

} // namespace gyre
