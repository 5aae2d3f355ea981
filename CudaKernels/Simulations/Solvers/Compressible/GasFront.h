#pragma once

#include "Simulations/Solvers/Compressible/GasPair.h"
#include "Toolkit/Fronts/FrontMesh.h"
#include "Toolkit/Fronts/Topology/Crossings.h"

namespace gyre::GYRE_BACKEND {

/// The front on the grid: which gas each node has, and the front's normal between two nodes.
struct GasInterfaceView {
  GridCrossingsView crossings;
  TriangleMeshView mesh;
  /// The index of the solver's first node in the crossings' grid, which is larger.
  Node first;

  GYRE_FN bool IsInner(const Index3& at) const { return crossings.DepthAt(first + at) > 0; }

  /// The front's normal on the edge that leaves a node along an axis, oriented along that axis.
  GYRE_FN Vec3 NormalAfter(const Index3& at, int axis) const {
    const Node node = first + at;
    const KeyRun run(crossings.lines, crossings.grid.LineKey(node, axis));
    Vec3 normal{};
    normal[axis] = 1;
    for (const GridCrossing& crossing : crossings.all.Slice(run.first, run.count)) {
      if (crossings.grid.Slab(axis, crossing.position) == node[axis]) {
        normal = Normalized(NormalOf(mesh.TriangleAt(3 * crossing.triangle))) * -crossing.step;
      }
    }
    return normal;
  }
};

struct GasInterface {
  GridCrossings crossings;
  TriangleMeshView mesh;
  Node first;

  GasInterfaceView Read() const { return {crossings.Read(), mesh, first}; }
};

/// The tracked front between two gases, as a triangle mesh.
class GasFront {
public:
  static GasFront Sphere(const UniformGrid& grid, const Vec3& centre, double radius);
  /// A plane across the whole grid, with the inner gas at greater x.
  static GasFront Sheet(const UniformGrid& grid, double x);

  GasFront(const GasFront& other);
  GasFront(GasFront&&) noexcept = default;

  /// Moves each point with the contact of the Riemann problem there, and remeshes when that is due.
  void Move(const GasPair& gases, FieldsView fields, double duration);
  /// The result is valid until the next move.
  GasInterface FindInterface();

  FrontMeasures Measure();
  FrontSurface Deliver(ScalarType type);

private:
  GasFront(const UniformGrid& grid, const std::vector<Vec3>& points, const std::vector<Corners>& triangles);

  UniformGrid grid_;
  /// Mutable because FrontMesh::Copy() is not const, though it changes nothing.
  mutable FrontMesh mesh_;
  std::uint64_t moves_ = 0;
};

} // namespace gyre::GYRE_BACKEND
