#pragma once

#include "Simulations/Solvers/Compressible/GasPair.h"
#include "Toolkit/Fronts/FrontMesh.h"
#include "Toolkit/Fronts/Topology/Crossings.h"

namespace gyre::GYRE_BACKEND {

/// What the gases see of the front: which one has each node, and the front's normal between two nodes.
struct GasInterfaceView {
  GridCrossingsView crossings;
  TriangleMeshView mesh;
  /// The gases' first node, among those of the crossings' grid.
  Node first;

  GYRE_FN bool IsInner(const Index3& at) const { return crossings.DepthAt(first + at) > 0; }

  /// On the edge that leaves a node along an axis, and pointing that way.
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

/// The triangles between two gases.
class GasFront {
public:
  static GasFront Sphere(const UniformGrid& grid, const Vec3& centre, double radius);
  /// Right across the grid, with the inner gas beyond it.
  static GasFront Sheet(const UniformGrid& grid, double x);

  GasFront(const GasFront& other);
  GasFront(GasFront&&) noexcept = default;

  /// Moves each point with the contact of the Riemann problem there, and remeshes when that is due.
  void Move(const GasPair& gases, FieldsView fields, double duration);
  /// Valid until the next move.
  GasInterface FindInterface();

  FrontMeasures Measure();
  FrontSurface Deliver(ScalarType type);

private:
  GasFront(const UniformGrid& grid, const std::vector<Vec3>& points, const std::vector<Corners>& triangles);

  UniformGrid grid_;
  /// Copying changes nothing in it, though its views are never constant.
  mutable FrontMesh mesh_;
  std::uint64_t moves_ = 0;
};

} // namespace gyre::GYRE_BACKEND
