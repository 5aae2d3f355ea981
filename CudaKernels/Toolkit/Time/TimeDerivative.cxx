#include "Toolkit/Time/TimeDerivative.h"

#include "Mesh/Cells/Geometry.h"
#include "Toolkit/Time/DeviceSnapshot.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Maps the rows of the mesh's input to those of the snapshots.
struct SnapshotRows {
  Span<const BlockRows> blocks;

  GYRE_FN Index operator()(Index row) const {
    const BlockRows& block =
        LastAtOrBefore(blocks, row, [](const BlockRows& each) { return each.firstInMesh; });
    return block.firstInSnapshot == kNone ? kNone : block.firstInSnapshot + (row - block.firstInMesh);
  }
};

/// A TimeStencil over one vector of each step.
struct Difference {
  Span<const Vec3> current;
  /// Empty for a step that is missing.
  Span<const Vec3> others[TimeStencil::kMaxTerms];
  double offsets[TimeStencil::kMaxTerms];
  double weights[TimeStencil::kMaxTerms];
  int count;

  /// The weights add up to zero, so differences from the current step do, and a steady value gives exactly 0.
  /// `velocities` says which steps have a hole in this row.
  GYRE_FN Vec3 Of(Index row, const Difference& velocities, Index velocityRow) const {
    Vec3 sum{};
    Index nearest = kNone;
    bool isComplete = true;
    for (int k = 0; k < count; ++k) {
      if (velocities.others[k].Empty() || !IsFinite(velocities.others[k][velocityRow])) {
        isComplete = false;
        continue;
      }
      nearest = nearest == kNone ? k : nearest;
      sum += (others[k][row] - current[row]) * weights[k];
    }
    if (isComplete) {
      return sum;
    }
    Vec3 oneSided;
    for (int i = 0; i < 3; ++i) {
      oneSided[i] = nearest == kNone ? NAN : (others[nearest][row][i] - current[row][i]) / offsets[nearest];
    }
    return oneSided;
  }
};

template <class VectorsOf>
Difference DifferenceOf(const TimeStencil& stencil, const VectorsOf& vectorsOf) {
  Difference difference{vectorsOf(DeviceSnapshot::From(*stencil.current))};
  for (const TimeStencil::Term& term : stencil.terms) {
    const int k = difference.count++;
    if (term.snapshot != nullptr) {
      difference.others[k] = vectorsOf(DeviceSnapshot::From(*term.snapshot));
    }
    difference.offsets[k] = term.offset;
    difference.weights[k] = term.weight;
  }
  return difference;
}

/// The derivative of vectors that are numbered as the snapshots are, at the mesh's points or cells.
DeviceField FieldOf(const DeviceMesh& mesh, Location location, SnapshotRows rowOf, const Difference& vectors,
                    const Difference& velocities) {
  const Index count = mesh.InputCount(location);
  Buffer<double> buffer(std::size_t{3} * count);
  const Span<Vec3> rates(reinterpret_cast<Vec3*>(buffer.Write().Data()), count);
  ForEach(
      "differentiate in time", count, GYRE_LAMBDA(Index i) {
        const Index row = rowOf(i);
        rates[i] = row == kNone ? Vec3{} : vectors.Of(row, velocities, row);
      });
  return {location, 3, std::move(buffer), mesh};
}

/// The centroids of the mesh's cells, with its points where a snapshot has them.
Buffer<Vec3> CentroidsAt(const DeviceMesh& deviceMesh, SnapshotRows rowOfPoint, Span<const Vec3> positions) {
  const MeshView now = deviceMesh.UnlinkedView();
  const RowMap inputRow = deviceMesh.InputOrder(Location::Points);
  const Buffer<Vec3> points = Tabulate<Vec3>(
      "move points", now.pointCount, GYRE_LAMBDA(Index p) {
        const Index row = rowOfPoint(inputRow(p));
        return row == kNone ? now.Position(p) : positions[row];
      });
  MeshView moved = now;
  moved.points = points.Read();
  // The tables of large polyhedra hold the present geometry, and do not apply.
  moved.largeOfCell = {};
  return Tabulate<Vec3>(
      "move centroids", moved.cellCount, GYRE_LAMBDA(Index c) {
        return moved.IsMesh(c) ? MeasureCell(moved, moved.CellAt(c)).centroid : Vec3{};
      });
}

Buffer<Vec3> VelocitiesOfCentroids(const DeviceMesh& mesh, const TimeStencil& stencil, SnapshotRows rowOfCell,
                                   const Difference& velocities) {
  const Buffer<BlockRows> pointRows = Upload(stencil.pointRows);
  std::vector<Buffer<Vec3>> ofSteps;
  const Difference centroids = DifferenceOf(stencil, [&](const DeviceSnapshot& step) {
    return ofSteps.emplace_back(CentroidsAt(mesh, {pointRows.Read()}, step.positions->Read())).Read();
  });
  const RowMap inputRow = mesh.InputRows(Location::Cells);
  return Tabulate<Vec3>(
      "differentiate centroids", centroids.current.Count(), GYRE_LAMBDA(Index c) {
        const Index row = rowOfCell(inputRow(c));
        return row == kNone ? Vec3{} : centroids.Of(c, velocities, row);
      });
}

bool Moves(const TimeStencil& stencil) {
  const DeviceSnapshot& current = DeviceSnapshot::From(*stencil.current);
  return Ranks().Any(
      std::any_of(stencil.terms.begin(), stencil.terms.end(), [&](const TimeStencil::Term& term) {
        return term.snapshot != nullptr && current.HasMovedFrom(DeviceSnapshot::From(*term.snapshot));
      }));
}

} // namespace

TimeDerivative DifferentiateInTime(const DeviceMesh& mesh, Location location, const TimeStencil& stencil) {
  const Buffer<BlockRows> blocks =
      Upload(location == Location::Points ? stencil.pointRows : stencil.cellRows);
  const SnapshotRows rowOf{blocks.Read()};
  const Difference velocities =
      DifferenceOf(stencil, [](const DeviceSnapshot& step) { return step.velocity.Read(); });
  TimeDerivative derivative{FieldOf(mesh, location, rowOf, velocities, velocities), {}};
  if (!Moves(stencil)) {
    return derivative;
  }
  if (location == Location::Cells) {
    derivative.meshVelocity = VelocitiesOfCentroids(mesh, stencil, rowOf, velocities);
  } else {
    const Difference positions =
        DifferenceOf(stencil, [](const DeviceSnapshot& step) { return step.positions->Read(); });
    derivative.meshVelocity =
        Copy<Vec3>(FieldOf(mesh, location, rowOf, positions, velocities).WriteVectors());
  }
  return derivative;
}

} // namespace gyre::GYRE_BACKEND
