#include "Simulations/Solvers/Compressible/GasFront.h"

#include "Toolkit/Fronts/FrontData.h"
#include "Toolkit/Fronts/Topology/Topology.h"
#include "Toolkit/Surface/Curvature.h"

#include <map>

namespace gyre::GYRE_BACKEND {
namespace {

Spacing SpacingFor(const UniformGrid& grid) {
  constexpr double kEdgeInCells = 1.25;
  return {kEdgeInCells * grid.spacing[0], false, kMaxIndex};
}

/// Cuts each triangle of a unit sphere into four.
void SubdivideSphere(std::vector<Vec3>& points, std::vector<Corners>& triangles) {
  std::map<std::pair<Index, Index>, Index> middles;
  const auto middleOf = [&](Index a, Index b) {
    const auto [entry, isNew] = middles.emplace(std::minmax(a, b), static_cast<Index>(points.size()));
    if (isNew) {
      points.push_back(Normalized(points[a] + points[b]));
    }
    return entry->second;
  };
  for (const Corners& old : std::exchange(triangles, {})) {
    const Corners inner{middleOf(old[0], old[1]), middleOf(old[1], old[2]), middleOf(old[2], old[0])};
    triangles.push_back(inner);
    for (int k = 0; k < 3; ++k) {
      triangles.push_back({old[k], inner[k], inner[(k + 2) % 3]});
    }
  }
}

GYRE_FN Vec3 FrontVelocityAt(const GasPair& gases, FieldsView fields, const Vec3& point, const Vec3& normal) {
  // A film too thin to have nodes of its own moves with the mean velocity.
  constexpr double kMinWeight = 0.02;
  const GasAverages around = gases.Around(fields, point);
  const Vec3 drift = around.MeanVelocity();
  if (Min(around.WeightOf(true), around.WeightOf(false)) < kMinWeight) {
    return drift;
  }
  const StarState star =
      SolveStarState(gases.inner, around.MeanOf(true), gases.outer, around.MeanOf(false), normal);
  return drift + normal * (star.speed - Dot(drift, normal));
}

void MoveWithGases(const TriangleMeshView& mesh, const GasPair& gases, FieldsView fields, double duration) {
  constexpr int kCost = 16;
  const Buffer<PointFrame> frameBuffer = FindFrames(mesh);
  const Span<const PointFrame> frames = frameBuffer.Read();
  ForEachLong(
      "move the front", mesh.PointCount(), kCost, GYRE_LAMBDA(Index p) {
        // The midpoint rule, since forward Euler would spiral outwards in a vortex, and swell the bubble.
        const Vec3 start = mesh.points[p];
        const Vec3 halfway = start + FrontVelocityAt(gases, fields, start, frames[p].normal) * (duration / 2);
        mesh.points[p] = start + FrontVelocityAt(gases, fields, halfway, frames[p].normal) * duration;
      });
}

} // namespace

GasFront::GasFront(const UniformGrid& grid, const std::vector<Vec3>& points,
                   const std::vector<Corners>& triangles)
    : grid_(grid), mesh_{Connect(Upload(points).Read(), Upload(triangles).Read()).mesh} {
  Remesh(mesh_, SpacingFor(grid));
  Reorder(mesh_);
}

GasFront::GasFront(const GasFront& other)
    : grid_(other.grid_), mesh_(other.mesh_.Copy()), moves_(other.moves_) {}

GasFront GasFront::Sphere(const UniformGrid& grid, const Vec3& centre, double radius) {
  // A tilted octahedron, so that no edge lies in a plane of symmetry, where it would meet the grid's lines.
  const Vec3 x = Normalized({1, 0.31, 0.17});
  const Vec3 y = Normalized(Cross({0.23, 0.41, 1}, x));
  const Vec3 z = Cross(x, y);
  std::vector<Vec3> points{x, y, x * -1, y * -1, z, z * -1};
  std::vector<Corners> triangles;
  for (Index k = 0; k < 4; ++k) {
    triangles.push_back({k, (k + 1) % 4, 4});
    triangles.push_back({(k + 1) % 4, k, 5});
  }
  // The longest edge of a subdivided octahedron is about 2.45 radii over the parts of an old edge.
  for (int parts = 1; 2.45 * radius > parts * SpacingFor(grid).dx; parts *= 2) {
    SubdivideSphere(points, triangles);
  }
  for (Vec3& point : points) {
    point = centre + point * radius;
  }
  return {grid, points, triangles};
}

GasFront GasFront::Sheet(const UniformGrid& grid, double x) {
  // Uneven margins keep its edges off the grid's lines.
  const Vec3 low = grid.Position({}, {0, -1.2345, -1.4142});
  const Vec3 high = grid.Position(grid.size, {0, 0.5772, 0.3679});
  return {grid,
          {{x, low[1], low[2]}, {x, low[1], high[2]}, {x, high[1], high[2]}, {x, high[1], low[2]}},
          {{0, 1, 2}, {0, 2, 3}}};
}

void GasFront::Move(const GasPair& gases, FieldsView fields, double duration) {
  // The speed of sound limits the step, so a point moves far less than a cell in each.
  constexpr std::uint64_t kMovesBetweenRemeshings = 4;
  constexpr std::uint64_t kMovesBetweenSorts = 64;
  MoveWithGases(mesh_.View(), gases, fields, duration);
  if (++moves_ % kMovesBetweenRemeshings == 0) {
    Remesh(mesh_, SpacingFor(grid_));
    Untangle(mesh_, SpacingFor(grid_), {moves_, true, kNone});
    (moves_ % kMovesBetweenSorts == 0 ? Reorder : Compact)(mesh_);
  }
}

GasInterface GasFront::FindInterface() {
  const TriangleMeshView mesh = mesh_.View();
  Box bounds = BoundsOf(mesh);
  bounds += {grid_.origin, grid_.Position(grid_.size)};
  const double spacing = grid_.spacing[0];
  Node first;
  for (int axis = 0; axis < 3; ++axis) {
    first[axis] = 1 + static_cast<Index>(std::ceil((grid_.origin[axis] - bounds.low[axis]) / spacing));
  }
  const Grid grid(grid_.Position(Index3{} - first), spacing, bounds.high);
  return {FindGridCrossings(mesh, grid), mesh, first};
}

FrontMeasures GasFront::Measure() {
  return MeasureFront(mesh_.View());
}

FrontSurface GasFront::Deliver(ScalarType type) {
  FrontSurface surface = DeliverFront(mesh_, {}, type);
  surface.curvatures = DeliverCurvatures(FitCurvatures(mesh_.View(), Stencil::TwoRing).Read(), type);
  return surface;
}

} // namespace gyre::GYRE_BACKEND
