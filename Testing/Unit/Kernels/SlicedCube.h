#pragma once

#include "Mesh/MeshInput.h"
#include "Simulations/TestFlow/TestFlow.h"

namespace gyre {

constexpr Index kSide = 6;

/// One of side^3 equal cubes of hexahedra.
inline TestFlowOptions PieceOfCube(Flow flow, Index side, Index cellsOnSide, Index number) {
  TestFlowOptions piece{flow, TestCells::Hexahedra, side * cellsOnSide};
  for (int axis = 0; axis < 3; ++axis, number /= side) {
    piece.first[axis] = number % side * cellsOnSide;
    piece.last[axis] = piece.first[axis] + cellsOnSide;
  }
  return piece;
}

/// Slabs of the jittered cube [-1, 1]^3, each with points of its own, as one input.
class SlicedCube {
public:
  SlicedCube(TestCells cells, const std::vector<Index>& cuts) {
    for (std::size_t i = 0; i + 1 < cuts.size(); ++i) {
      Add(MakeTestFlow({Flow::Linear, cells, kSide, 0.3, {0, 0, cuts[i]}, {kSide, kSide, cuts[i + 1]}}));
    }
    Finish();
  }

  /// One piece of any cube.
  explicit SlicedCube(const TestFlowOptions& piece) {
    Add(MakeTestFlow(piece));
    Finish();
  }

  MeshInput input;
  /// The linear flow, or the piece's.
  FieldInput velocity{Location::Points, HostColumn<double>(3), HostColumn<std::uint8_t>()};

private:
  void Finish() {
    input.offsets.AppendConstant(1, static_cast<Index>(input.connectivity.Rows()));
    input.listedPointCount = input.pointCount;
    input.storedCellCount = input.cellCount;
  }

  static void AppendIds(HostColumn<Index>& column, const HostArray& ids, std::size_t rows, std::size_t base) {
    column.Append(rows, [=](std::size_t first, std::size_t count, Index* out) {
      const auto* values = static_cast<const std::int64_t*>(ids.memory.get()) + first;
      std::transform(values, values + count, out,
                     [&](std::int64_t id) { return static_cast<Index>(id + base); });
    });
  }

  void Add(const TestFlowResult& slab) {
    slabs_.push_back(slab);
    const auto points = static_cast<Index>(slab.points.rows);
    input.points.AppendInPlace(points, static_cast<const double*>(slab.points.memory.get()));
    velocity.values.AppendInPlace(points, static_cast<const double*>(slab.pointVelocity.memory.get()));
    input.shapes.AppendInPlace(slab.shapes.rows, static_cast<const std::uint8_t*>(slab.shapes.memory.get()));
    AppendIds(input.offsets, slab.offsets, slab.shapes.rows, input.connectivity.Rows());
    AppendIds(input.connectivity, slab.connectivity, slab.connectivity.rows, input.pointCount);
    if (slab.faceStream) {
      AppendIds(input.faceStarts, slab.faceStarts, slab.faceStarts.rows, input.faceStream.Rows());
      AppendIds(input.faceStream, slab.faceStream, slab.faceStream.rows, 0);
      input.faceParts.push_back(
          {input.cellCount, input.pointCount, points, static_cast<Index>(input.faceStream.Rows())});
    }
    input.pointCount += points;
    input.cellCount += static_cast<Index>(slab.shapes.rows);
  }

  std::vector<TestFlowResult> slabs_;
};

} // namespace gyre
